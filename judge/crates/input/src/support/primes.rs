//! Tells primes from other numbers.

/// The Miller-Rabin test, with bases that make it exact. `number` must be from 2 to 2^64 - 1.
pub fn is_prime(number: u128) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if BASES.iter().any(|base| number.is_multiple_of(*base)) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    let square = |value: u128| value * value % number;
    BASES.iter().all(|base| {
        let odd = (number - 1) >> twos;
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let power = bits.fold(1, |power, is_set| {
            square(power) * if is_set { *base } else { 1 } % number
        });
        let squares = std::iter::successors(Some(power), |value| Some(square(*value)));
        power == 1 || squares.take(twos as usize).any(|value| value == number - 1)
    })
}
