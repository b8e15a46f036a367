//! Reading `#include` lines, and which headers are inlined where. No compiler is started.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use judge_base::model::Result;

use super::{Preprocessor, inline_headers, starts_with_include};

const HEADERS: [(&str, &str); 9] = [
    ("plain", "P"),
    ("all", "#include <part>\nA"),
    ("part", "#pragma once\n#include <all>\nB"),
    ("once", "#pragma once\nO"),
    ("guard", "#ifndef G\n#define G\n#include \"once\"\n#endif"),
    ("level", "#if !__INCLUDE_LEVEL__\nL\n#endif"),
    ("joins", "// J \\"),
    ("x", "#pragma once\n#include \"y\"\nX"),
    ("y", "#pragma once\n#include \"x\"\nY"),
];

/// A main file with [`HEADERS`] beside it.
struct Files<'a>(&'a str);

impl Preprocessor for Files<'_> {
    fn users_header(&self, _: &Path, name: &str) -> Option<PathBuf> {
        let name = &name[1..name.len() - 1];
        let is_known = name == "main" || HEADERS.iter().any(|header| header.0 == name);
        is_known.then(|| name.into())
    }

    fn read(&self, file: &Path) -> Result<String> {
        let header = HEADERS.iter().find(|header| file == header.0);
        Ok(format!("{}\n", header.map_or(self.0, |header| header.1)))
    }

    fn included_at(&self, _: &Path, _: RangeInclusive<usize>) -> Vec<&str> {
        Vec::new()
    }

    fn nesting(&self, _: &Path) -> usize {
        1
    }
}

/// In both texts, `|` stands for a line break.
fn bundled(source: &str, keeps_line_numbers: bool) -> (String, usize) {
    let (source, main) = (source.replace('|', "\n"), Path::new("main"));
    let joined = inline_headers(&Files(&source), main, "", keeps_line_numbers).unwrap();
    let text = joined.text.trim_end().replace('\n', "|");
    (text, joined.left_out.len())
}

#[test]
fn a_header_is_inlined_wherever_some_compiler_could_read_it() {
    for (source, bundle) in [
        ("#include <plain>|#include <plain>", "P|P"),
        (
            "#include <once>|#if _A|#include <once>|#endif",
            "O|#if _A|#endif",
        ),
        (
            "#include <guard>|#include <once>|#include <guard>",
            "#ifndef G|#define G|O|#endif",
        ),
        ("#include <x>|#include <y>", "Y|X"),
        ("#include <all>", "A|B|A"),
        ("#include <plain> /* a|b */|c", "/* a|b */|P|c"),
        ("/* a */ # include \\|<plain>", "/* a */ P"),
        ("#include <joins>|a", "// J \\||a"),
        ("#include <level>", "#if !(__INCLUDE_LEVEL__ + 1)|L|#endif"),
        ("#include \"main\"", "#include __FILE__"),
        (
            "#if __has_include ( <once> ) && __has_include(<no>)",
            "#if 1 && __has_include(<no>)",
        ),
        (
            "#ifdef _WIN32|#include <plain>|#endif",
            "#ifdef _WIN32|P|#endif",
        ),
        (
            "#define A|#ifndef A|#include <plain>|#endif",
            "#define A|#ifndef A|P|#endif",
        ),
        (
            "#if _A|#include <once>|#endif|#include <once>",
            "#if _A|#ifndef BUNDLED_ONCE_1|#define BUNDLED_ONCE_1|O|#endif|#endif|\
             #ifndef BUNDLED_ONCE_1|#define BUNDLED_ONCE_1|O|#endif",
        ),
        (
            "#include <guard>|#undef G|#include <guard>",
            "#ifndef G|#define G|O|#endif|#undef G|#ifndef G|#define G|#endif",
        ),
    ] {
        let (text, left_out) = bundled(source, false);
        assert_eq!((text.trim_start(), left_out), (bundle, 0), "{source}");
    }
}

#[test]
fn what_only_looks_like_an_include_and_what_is_switched_off_stay() {
    for (source, left_out) in [
        ("R\"(|#include <plain>|#pragma once|)\"", 0),
        ("/*|#include <plain>|*/ \"__has_include(<plain>)\"", 0),
        ("#include <vector>", 0),
        ("#if defined(LOCAL) && _A|#include <plain>|#endif", 1),
        ("#ifndef ONLINE_JUDGE|#include <plain>|#endif", 1),
    ] {
        assert_eq!(bundled(source, false), (source.to_owned(), left_out));
    }
}

#[test]
fn lines_keep_their_numbers_on_request() {
    assert_eq!(
        bundled(
            "#if _A|#include <plain>|#endif|#line 9|#include <plain>",
            true
        )
        .0,
        "#if _A|#line 1|P|#line 3|#endif|#line 4|#line 9|#line 1|P|#line 10"
    );
}

#[test]
fn only_comments_may_precede_the_header() {
    let usable = |text: &str| starts_with_include(text, "bits/stdc++.h");
    assert!(usable("// a\n/* b\n*/\n # include<bits/stdc++.h> // c\n"));
    assert!(!usable(
        "#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"
    ));
    assert!(!usable(
        "#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"
    ));
    assert!(!usable("// joined \\\n#include <bits/stdc++.h>\n"));
    assert!(!usable("/*/ #include <bits/stdc++.h>\n"));
}
