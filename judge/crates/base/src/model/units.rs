//! Times, sizes and scores as people write and read them.

use std::time::Duration;

pub const MIB: u64 = 1 << 20;

/// A bare number this large is more likely milliseconds than seconds.
const AMBIGUOUS_SECONDS: f64 = 100.0;
const MAX_SECONDS: f64 = 86_400.0;
/// A bare number this large is more likely bytes or KiB than MiB.
const AMBIGUOUS_MIB: f64 = 65_536.0;
const MAX_BYTES: f64 = (1u64 << 40) as f64;

fn number_and_unit(text: &str) -> Result<(f64, String), String> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    match number.trim().parse::<f64>() {
        Ok(value) if value > 0.0 => Ok((value, unit)),
        Ok(_) => Err(format!("`{text}` is too small: use a limit above zero")),
        Err(_) if number.contains(',') => Err(format!(
            "the comma in `{text}` is ambiguous: use a point for decimals, and no separators"
        )),
        Err(_) => Err(format!(
            "`{text}` is not an amount: use a number, with or without a unit"
        )),
    }
}

/// Reads `2`, `0.5`, `500ms` or `2 s`.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let (value, unit) = number_and_unit(text)?;
    let seconds = match unit.as_str() {
        "" if value >= AMBIGUOUS_SECONDS => {
            return Err(format!(
                "{value} could be seconds or milliseconds: use \"{value}ms\" or \"{value}s\""
            ));
        }
        "" | "s" | "sec" | "secs" | "second" | "seconds" => value,
        "ms" | "msec" | "millisecond" | "milliseconds" => value / 1000.0,
        "m" | "min" | "minute" | "minutes" => value * 60.0,
        _ => return Err(format!("unknown unit `{unit}`: use `s` or `ms`")),
    };
    if !(0.001..=MAX_SECONDS).contains(&seconds) {
        return Err(format!("`{text}` is not between 1 ms and 24 hours"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `256`, `256 MiB` or `1GB` as bytes. All units are binary.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let (value, unit) = number_and_unit(text)?;
    let scale = match unit.as_str() {
        "" if value >= AMBIGUOUS_MIB => {
            return Err(format!(
                "{value} could be MiB, KiB or bytes: use a unit, as in \"{value} KiB\""
            ));
        }
        "b" | "byte" | "bytes" => 1,
        "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => 1 << 10,
        "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => MIB,
        "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 1 << 30,
        _ => return Err(format!("unknown unit `{unit}`: use `KiB`, `MiB` or `GiB`")),
    };
    let bytes = value * scale as f64;
    if !(1.0..=MAX_BYTES).contains(&bytes) {
        return Err(format!("`{text}` is not between 1 byte and 1024 GiB"));
    }
    Ok(bytes as u64)
}

pub fn parse_tolerance(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(value) if value.is_finite() && value >= 0.0 => Ok(value),
        _ => Err(format!(
            "`{text}` is no tolerance: use a number such as 1e-6"
        )),
    }
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Up to `decimals` decimals, without trailing zeros.
pub fn show_number(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// A whole number, or one decimal below 10.
fn show_rounded(value: f64) -> String {
    show_number(value, if value < 10.0 { 1 } else { 0 })
}

pub fn show_millis(millis: f64) -> String {
    // From here on, the milliseconds would be rounded to 1000.
    if millis >= 999.5 {
        format!("{} s", show_number(millis / 1000.0, 2))
    } else {
        format!("{} ms", show_rounded(millis))
    }
}

pub fn show_time(time: Duration) -> String {
    show_millis(millis(time))
}

pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1024 => (1, "B"),
        1024..MIB => (1024, "KiB"),
        _ => (MIB, "MiB"),
    };
    let value = bytes as f64 / unit as f64;
    format!("{} {name}", show_rounded(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_as_people_write_them() {
        for text in ["2", "2s", " 2 S", "2000ms", "2 seconds", "2.0"] {
            assert_eq!(parse_time(text), Ok(Duration::from_secs(2)), "{text}");
        }
        for text in ["256", "256MB", "256 mib", "0.25G", "256 megabytes"] {
            assert_eq!(parse_size(text), Ok(256 * MIB), "{text}");
        }
    }

    #[test]
    fn ambiguous_and_absurd_amounts_are_refused() {
        for text in ["2000", "1,5", "0", "-1", "nan", "inf", "1e99s", "2 h", ""] {
            assert!(parse_time(text).is_err(), "{text}");
        }
        assert!(parse_size("262144").unwrap_err().contains("KiB"));
    }
}
