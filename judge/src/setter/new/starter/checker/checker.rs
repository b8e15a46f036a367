//! Called as `checker INPUT ANSWER FEEDBACK/`, with the solution's output on stdin.

fn fault(n: i64, output: &str) -> Option<&'static str> {
    let numbers: Result<Vec<i64>, _> = output.split_whitespace().map(str::parse).collect();
    match numbers.as_deref() {
        Ok(&[a, b]) if a >= 1 && b >= 1 && a == n - b => None,
        Ok([_, _]) => Some("they are not positive, or their sum is not n"),
        _ => Some("expected two integers"),
    }
}

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let output = std::io::read_to_string(std::io::stdin()).unwrap_or_default();
    let reason = fault(input.trim().parse().unwrap(), &output);
    eprintln!("{}", reason.unwrap_or_default());
    std::process::exit(if reason.is_some() { 43 } else { 42 });
}
