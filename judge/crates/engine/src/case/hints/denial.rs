//! Guesses from a program's words that the sandbox denied it something.

pub const DENIAL_HINT: &str =
    "the sandbox may have denied it something; --no-sandbox turns the sandbox off";

pub fn looks_denied(text: &str) -> bool {
    let text = text.to_lowercase();
    let signs = [
        "permission denied",
        "not permitted",
        "permissiondenied",
        "accessdenied",
        "eacces",
        "the sandbox allows",
    ];
    signs.iter().any(|sign| text.contains(sign))
}
