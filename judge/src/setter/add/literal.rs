//! Turns Topcoder's literals, such as `{"20 0 0", "10 5 5"}`, into the text of a stored case.
//! That has one value on each line, and an array among the arguments has its length before it.
//!
//! Both functions give `None` for text that is not written as literals, and so is stored as it is.

use judge_base::model::{Scalar, Signature, Type};

/// The input for the method's arguments, which commas or line breaks separate.
pub fn arguments(signature: &Signature, text: &str) -> Option<Result<String, String>> {
    let text = text.trim_start_matches('\u{feff}');
    is_literal(&signature.parameters, text).then(|| {
        let mut parser = LiteralParser { rest: text };
        let mut lines = Vec::new();
        for (number, &parameter) in (1..).zip(&signature.parameters) {
            let value = parser.value(parameter);
            let value = value.map_err(|why| format!("argument {number} ({parameter}): {why}"))?;
            if matches!(parameter, Type::Array(_)) {
                lines.push(value.len().to_string());
            }
            lines.extend(value);
            parser.skip(',');
        }
        parser.finish("nothing after the last argument", lines)
    })
}

/// The answer for the method's result, which may follow `Returns:`.
pub fn returned(signature: &Signature, text: &str) -> Option<Result<String, String>> {
    let text = text.trim_start_matches('\u{feff}');
    let labelled = text.trim_start().strip_prefix("Returns:");
    let returns = signature.returns;
    // A stored array has no length before it, so its first element may well start with a quote.
    let is_unlabelled_literal = match returns {
        Type::Array(Scalar::String | Scalar::Char) => text.trim_start().starts_with('{'),
        _ => is_literal(&[returns], text),
    };
    (labelled.is_some() || is_unlabelled_literal).then(|| {
        let rest = labelled.unwrap_or(text);
        let mut parser = LiteralParser { rest };
        let lines = parser.value(returns);
        let lines = lines.map_err(|why| format!("result ({returns}): {why}"))?;
        parser.finish("nothing after the result", lines)
    })
}

/// Whether the text is written as literals, and not as a stored case. A number looks the same in
/// both forms, so the first value of another type decides.
fn is_literal(types: &[Type], text: &str) -> bool {
    let has_marks = |line: &str| line.contains([',', '{', '"', '\'']);
    // Literals may have blank lines between them, but in a stored case that is an empty string.
    let keeps_blanks = text.lines().count() == types.len();
    let lines = text.lines().map(str::trim);
    let lines = lines.filter(|line| keeps_blanks || !line.is_empty());
    for (kind, line) in types.iter().zip(lines) {
        match kind {
            Type::Array(_) => return has_marks(line),
            Type::Scalar(Scalar::String) => return line.starts_with('"'),
            Type::Scalar(Scalar::Char) => return line.len() > 1 && has_marks(line),
            Type::Scalar(_) if has_marks(line) => return true,
            Type::Scalar(_) => {}
        }
    }
    false
}

struct LiteralParser<'a> {
    rest: &'a str,
}

impl LiteralParser<'_> {
    /// The lines of a value: one for a scalar, and one for each element of an array.
    fn value(&mut self, kind: Type) -> Result<Vec<String>, String> {
        let element = match kind {
            Type::Scalar(scalar) => return Ok(vec![self.scalar(scalar)?]),
            Type::Array(element) => element,
        };
        if !self.skip('{') {
            return Err(self.expected("`{`"));
        }
        let mut lines = Vec::new();
        while !self.skip('}') {
            lines.push(self.scalar(element)?);
            if !self.skip(',') && !self.rest.starts_with('}') {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(lines)
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<String, String> {
        match scalar {
            Scalar::Int => self.number("a 32-bit integer", |word| {
                Some(word.parse::<i32>().ok()?.to_string())
            }),
            Scalar::Long => self.number("a 64-bit integer", |word| {
                let digits = word.strip_suffix('L').unwrap_or(word);
                Some(digits.parse::<i64>().ok()?.to_string())
            }),
            Scalar::Double => self.number("a finite number", |word| {
                let value = word.parse::<f64>().ok().filter(|value| value.is_finite())?;
                // As the drivers print it, so that even an exact comparison succeeds.
                let point = if value.fract() == 0.0 { ".0" } else { "" };
                Some(format!("{value}{point}"))
            }),
            Scalar::Char => match self.quoted('\'', "a character in single quotes")? {
                // A char is one byte in C++.
                text if text.len() == 1 => Ok(text),
                text => Err(format!("expected one ASCII character, got '{text}'")),
            },
            Scalar::String => self.quoted('"', "a string in double quotes"),
        }
    }

    fn number(&mut self, what: &str, parse: fn(&str) -> Option<String>) -> Result<String, String> {
        self.rest = self.rest.trim_start();
        let is_end = |c: char| c.is_whitespace() || c == ',' || c == '}';
        let length = self.rest.find(is_end).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(length);
        let line = parse(word).ok_or_else(|| self.expected(what))?;
        self.rest = rest;
        Ok(line)
    }

    fn quoted(&mut self, quote: char, what: &str) -> Result<String, String> {
        if !self.skip(quote) {
            return Err(self.expected(what));
        }
        let mut text = String::new();
        loop {
            match self.next() {
                None | Some('\n' | '\r') => return Err(format!("the closing {quote} is missing")),
                Some('\\') => text.push(self.escape()?),
                Some(character) if character == quote => return Ok(text),
                Some(character) => text.push(character),
            }
        }
    }

    fn escape(&mut self) -> Result<char, String> {
        let character = match self.next() {
            Some(plain @ ('\\' | '"' | '\'')) => plain,
            Some('t') => '\t',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('u') => {
                let mut digits = (0..4).map(|_| self.next()?.to_digit(16));
                let code = digits.try_fold(0, |code, digit| Some(code * 16 + digit?));
                let character = code.and_then(char::from_u32);
                character.ok_or("`\\u` needs the four hexadecimal digits of a character")?
            }
            Some(other) => return Err(format!("unknown escape `\\{}`", other.escape_debug())),
            None => return Err("the text ends in a backslash".to_owned()),
        };
        if matches!(character, '\n' | '\r') {
            return Err("a stored value is one line, and cannot hold a line break".to_owned());
        }
        Ok(character)
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Moves past whitespace, and past `mark` if that comes next.
    fn skip(&mut self, mark: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(mark) && self.next().is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim_start().lines().next() {
            Some(line) => format!("expected {what}, got `{line:.24}`"),
            None => format!("expected {what}, but the text ends"),
        }
    }

    fn finish(&self, what: &str, lines: Vec<String>) -> Result<String, String> {
        if !self.rest.trim().is_empty() {
            return Err(self.expected(what));
        }
        Ok(lines.into_iter().map(|line| line + "\n").collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(parameters: &str, text: &str) -> Option<Result<String, String>> {
        let parameters: Vec<&str> = parameters.split(' ').collect();
        arguments(&Signature::example(&parameters, "int"), text)
    }

    fn answer(returns: &str, text: &str) -> Option<Result<String, String>> {
        returned(&Signature::example(&[], returns), text)
    }

    #[test]
    fn arguments_become_lines_and_arrays_get_a_length() {
        for (types, text, stored) in [
            ("String[]", r#"{"20 0 0", "1, }"}"#, "2\n20 0 0\n1, }\n"),
            ("int[] String[]", "\u{feff}{ }\r\n{\"\",\r\n}", "0\n1\n\n"),
            (
                "int long",
                "-1, -9223372036854775808L",
                "-1\n-9223372036854775808\n",
            ),
            ("int String", "3\n\n\" a \"\n", "3\n a \n"),
            ("char char[]", r"' ', {'\'', ','}", " \n2\n'\n,\n"),
            ("String", r#""\"\\\t\u00e9""#, "\"\\\té\n"),
            ("double[]", "{3, 1.0E-4, -.5}", "3\n3.0\n0.0001\n-0.5\n"),
        ] {
            assert_eq!(input(types, text), Some(Ok(stored.to_owned())), "{text}");
        }
    }

    #[test]
    fn a_result_has_no_length_and_may_be_labelled() {
        for (returns, text, stored) in [
            ("String[]", "Returns: \n{\"X.\",\n \".X\" }\n", "X.\n.X\n"),
            ("int[]", "{}", ""),
            ("int", "Returns: 7", "7\n"),
            ("String", "\"\"", "\n"),
        ] {
            assert_eq!(answer(returns, text), Some(Ok(stored.to_owned())), "{text}");
        }
    }

    #[test]
    fn stored_text_is_left_alone() {
        for (types, text) in [
            ("String[]", "2\n\"a\"\n{b}\n"),
            ("int int", "1\n2\n"),
            ("int String", "1\n{a, b}\n"),
            ("String String", "\n\"a\"\n"),
            ("char", "'\n"),
            ("int[]", ""),
        ] {
            assert_eq!(input(types, text), None, "{text}");
        }
        assert_eq!(answer("String[]", "\"a\", b\n"), None);
        assert_eq!(answer("int[]", "1\n2\n"), None);
    }

    #[test]
    fn a_faulty_literal_is_explained() {
        for (types, text, why) in [
            ("int[]", "{2147483648}", "32-bit integer, got `2147483648}`"),
            ("int[]", "{1 2}", "expected `,` or `}`, got `2}`"),
            ("int[]", "{1,", "but the text ends"),
            ("int[] int", "{1}", "argument 2 (int): expected"),
            ("int", "1, 2", "nothing after the last argument"),
            ("double[]", "{1e999}", "a finite number"),
            ("String[]", "\"a\"", "expected `{`"),
            ("String[]", "{a}", "a string in double quotes"),
            ("String", "\"a\nb\"", "the closing \" is missing"),
            ("String", r#""a\nb""#, "line break"),
            ("String", r#""\q""#, "unknown escape `\\q`"),
            ("String", r#""\u12é""#, "four hexadecimal digits"),
            ("char", "'ab'", "one ASCII character"),
        ] {
            let error = input(types, text).unwrap().unwrap_err();
            assert!(error.contains(why), "{text}: {error}");
        }
        let error = answer("int", "Returns: {1}").unwrap().unwrap_err();
        assert!(
            error.starts_with("result (int): expected a 32-bit"),
            "{error}"
        );
    }
}
