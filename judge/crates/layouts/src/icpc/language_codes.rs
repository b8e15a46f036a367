//! The language codes of the ICPC package format, where they differ from the judge's names.

pub fn language_of_code(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" | "cpython" | "cpython3" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        "bash" => "shell",
        same => same,
    }
}

pub fn code_of_language(language: &str) -> &str {
    match language {
        "python" | "pypy" => "python3",
        "shell" => "bash",
        same => same,
    }
}
