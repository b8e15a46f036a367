//! Reading any bytes as text, and getting the same bytes back. A source may be saved in Latin-1 or
//! Shift JIS, and a bundle must keep its literals as they are.

/// Each byte that is not part of valid UTF-8 becomes the private-use character this far above it.
const OFFSET: u32 = 0x10_FE00;

fn as_character(byte: u8) -> char {
    char::from_u32(OFFSET + u32::from(byte)).expect("the whole range is valid")
}

fn as_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(OFFSET)?).ok()
}

pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        if chunk.valid().is_ascii() {
            text += chunk.valid();
        } else {
            for character in chunk.valid().chars() {
                // A character of the reserved range is itself spelled as its bytes.
                if as_byte(character).is_some() {
                    text.extend(character.to_string().bytes().map(as_character));
                } else {
                    text.push(character);
                }
            }
        }
        text.extend(chunk.invalid().iter().copied().map(as_character));
    }
    text
}

/// The reverse of [`decode`].
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match as_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_bytes_come_back() {
        let reserved = as_character(0xe9).to_string();
        for middle in ["", "é", "\u{fffd}", &reserved] {
            for byte in 0..=u8::MAX {
                let bytes = [&[byte], middle.as_bytes(), &[0xe9, byte]].concat();
                assert_eq!(encode(&decode(&bytes)), bytes);
            }
        }
        assert_eq!(decode("aé".as_bytes()), "aé");
    }
}
