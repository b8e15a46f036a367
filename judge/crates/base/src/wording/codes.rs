//! The codes of human languages, such as `ru` and `pt-BR`.

/// The language of a statement that states none.
pub const ENGLISH: &str = "en";

/// Each code with the English name by which CMS and Polygon know its language.
const NAMES: &str = "\
    af:afrikaans ar:arabic az:azerbaijani be:belarusian bg:bulgarian bn:bengali bs:bosnian \
    ca:catalan cs:czech da:danish de:german el:greek en:english es:spanish et:estonian fa:persian \
    fi:finnish fil:filipino fr:french ga:irish he:hebrew hi:hindi hr:croatian hu:hungarian \
    hy:armenian id:indonesian is:icelandic it:italian ja:japanese ka:georgian kk:kazakh ko:korean \
    ky:kyrgyz lb:luxembourgish lt:lithuanian lv:latvian mk:macedonian mn:mongolian ms:malay \
    nl:dutch no:norwegian pl:polish pt:portuguese ro:romanian ru:russian si:sinhala sk:slovak \
    sl:slovene sr:serbian sv:swedish ta:tamil tg:tajik th:thai tk:turkmen tr:turkish uk:ukrainian \
    ur:urdu uz:uzbek vi:vietnamese zh:chinese";

fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.split(' ').filter_map(|pair| pair.split_once(':'))
}

/// The usual spelling of a code, or the code of a name: `zh_cn` gives `zh-CN`, and `Russian` gives
/// `ru`. Three letters are a code only if they are a known one, so `old` and `bak` are none.
pub fn language_code(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase().replace('_', "-");
    let base = base_language(&text);
    let is_two_letters =
        |text: &str| text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_lowercase());
    let code = match names().find(|(code, name)| base == *code || base == *name) {
        Some((code, _)) => code,
        None if is_two_letters(base) => base,
        None => return None,
    };
    match text.split_once('-') {
        None => Some(code.to_owned()),
        // The ICPC format allows a region here, and no script.
        Some((_, region)) if is_two_letters(region) => {
            Some(format!("{code}-{}", region.to_uppercase()))
        }
        Some(_) => None,
    }
}

/// The code without its region.
pub fn base_language(code: &str) -> &str {
    code.split('-').next().unwrap_or(code)
}

pub fn language_name(code: &str) -> Option<&'static str> {
    let known = names().find(|(known, _)| *known == base_language(code));
    known.map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_code_is_read_however_it_is_spelt_and_a_word_is_none() {
        for (text, code) in [
            ("RU", Some("ru")),
            ("russian", Some("ru")),
            ("pt_br", Some("pt-BR")),
            ("zh-hant", None),
            ("fil", Some("fil")),
            ("old", None),
            ("v2", None),
            ("en-", None),
            ("я", None),
            ("", None),
        ] {
            assert_eq!(super::language_code(text).as_deref(), code, "{text}");
        }
    }
}
