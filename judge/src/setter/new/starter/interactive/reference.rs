fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let mut high: i32 = lines.next().unwrap().parse().unwrap();
    let mut low = 1;
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match lines.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
