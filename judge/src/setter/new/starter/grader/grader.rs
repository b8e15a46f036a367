mod solution;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words = input.split_whitespace().skip(1);
    let values: Vec<i64> = words.map(|word| word.parse().unwrap()).collect();
    println!("{}", solution::total(&values));
}
