//! Called as `interactor INPUT ANSWER FEEDBACK/`. Its stdin and stdout lead to the solution.

fn talk(secret: i64) -> Result<(), &'static str> {
    let mut lines = std::io::stdin()
        .lines()
        .map(|line| line.unwrap_or("?".to_owned()));
    println!("{{N}}");
    for _ in 0.."{{GUESSES}}".parse().unwrap() {
        let line = lines.next().unwrap_or_default();
        let guess: i64 = line.trim().parse().map_err(|_| "expected a guess")?;
        if guess == secret {
            println!("correct");
            let has_ended = lines.all(|line| line.trim().is_empty());
            return has_ended.then_some(()).ok_or("it went on after the end");
        }
        println!("{}", if guess < secret { "higher" } else { "lower" });
    }
    Err("too many guesses")
}

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    if let Err(reason) = talk(input.trim().parse().unwrap()) {
        eprintln!("{reason}");
        std::process::exit(43);
    }
    std::process::exit(42);
}
