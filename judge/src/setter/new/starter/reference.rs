fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let values = input.split_whitespace().skip(1);
    let sum: i64 = values.map(|word| word.parse::<i64>().unwrap()).sum();
    println!("{sum}");
}
