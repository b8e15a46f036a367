pub fn total(values: &[i64]) -> i64 {
    values.iter().sum()
}
