//! The writing systems that fonts and line breaks depend on.

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Script {
    /// What pdfLaTeX sets without further packages.
    Latin,
    /// Greek, Cyrillic and the rarer Latin letters.
    GreekOrCyrillic,
    Other,
}

impl Script {
    pub fn of(character: char) -> Self {
        match character {
            'Ħ' | 'ħ' | 'ĸ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'Ŧ' | 'ŧ' | 'ſ' => Self::GreekOrCyrillic,
            // U+017F ends the block Latin Extended-A.
            ..='\u{17f}' | 'Ș'..='ț' => Self::Latin,
            '–' | '—' | '‘' | '’' | '‚' | '“' | '”' | '„' | '‹' | '›' | '…' => {
                Self::Latin
            }
            '•' | '†' | '‰' | '€' | '™' | '←' | '↑' | '→' | '↓' => Self::Latin,
            ..='\u{52f}' | '\u{1e00}'..='\u{1fff}' | '№' => Self::GreekOrCyrillic,
            _ => Self::Other,
        }
    }
}

/// Whether this is a letter or a sign of Chinese or Japanese, which put no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{2e80}'..='\u{30ff}' | '\u{31f0}'..='\u{9fff}' | '\u{f900}'..='\u{faff}'
        | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// The same, or a Korean syllable.
pub fn is_cjk(character: char) -> bool {
    is_unspaced(character) || ('\u{ac00}'..='\u{d7af}').contains(&character)
}
