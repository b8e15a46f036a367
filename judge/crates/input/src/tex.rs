//! Numbers and names in TeX maths.

/// From here on a round number is clearer as a power.
const LONG_NUMBER: i128 = 1_000_000;

/// As `250`, `2 \cdot 10^{6}`, `10^{9} + 7` or `2^{64} - 1`.
pub fn number_in_tex(value: i128) -> String {
    let size = value.unsigned_abs();
    if size < LONG_NUMBER.unsigned_abs() {
        return value.to_string();
    }
    let (sign, exponent) = (if value < 0 { "-" } else { "" }, size.ilog10());
    let (first, rest) = (size / 10u128.pow(exponent), size % 10u128.pow(exponent));
    let power = if first == 1 {
        format!("10^{{{exponent}}}")
    } else {
        format!("{first} \\cdot 10^{{{exponent}}}")
    };
    match rest {
        0 => format!("{sign}{power}"),
        ..100 if value > 0 => format!("{power} + {rest}"),
        _ if size.is_power_of_two() => format!("{sign}2^{{{}}}", size.ilog2()),
        _ if value > 0 && (size + 1).is_power_of_two() => format!("2^{{{}}} - 1", size.ilog2() + 1),
        _ => {
            let digits = size.to_string();
            let groups: Vec<_> = digits
                .as_bytes()
                .rchunks(3)
                .rev()
                .map(String::from_utf8_lossy)
                .collect();
            format!("{sign}{}", groups.join("\\,"))
        }
    }
}

pub fn name_in_tex(name: &str) -> String {
    match name.split_at(name.len().min(1)) {
        (_, "") => name.to_owned(),
        (letter, digits) if letter != "_" && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{{{letter}_{{{digits}}}}}")
        }
        _ => format!("\\mathit{{{}}}", name.replace('_', "\\_")),
    }
}
