//! Conversion from and to decimal and hexadecimal text.

use std::fmt;

use super::{ApInt, word_count, words};

/// The most decimal digits that always fit in a word.
const DECIMAL_CHUNK: usize = 19;

impl ApInt {
    /// Reads decimal digits with an optional `-`, modulo two to the `width`. `None` if the text is anything else.
    pub fn parse_decimal(width: u32, text: &[u8]) -> Option<Self> {
        match text.strip_prefix(b"-") {
            Some(digits) => Some(-&Self::parse_magnitude(width, digits)?),
            None => Self::parse_magnitude(width, text),
        }
    }

    fn parse_magnitude(width: u32, digits: &[u8]) -> Option<Self> {
        if digits.len() <= DECIMAL_CHUNK {
            return Some(Self::from_u64(width, parse_word(digits, 10)?));
        }
        let mut value = Vec::new();
        for chunk in digits.chunks(DECIMAL_CHUNK) {
            let carry = words::multiply_add(&mut value, 10u64.pow(chunk.len() as u32), parse_word(chunk, 10)?);
            if carry != 0 && value.len() < word_count(width) {
                value.push(carry);
            }
        }
        Some(Self::from_words(width, &value))
    }

    /// Reads hexadecimal digits, with no prefix, modulo two to the `width`. `None` if the text is anything else.
    pub fn parse_hex(width: u32, digits: &[u8]) -> Option<Self> {
        let value = digits.rchunks(16).map(|chunk| parse_word(chunk, 16)).collect::<Option<Vec<u64>>>()?;
        (!value.is_empty()).then(|| Self::from_words(width, &value))
    }
}

/// The value of one or more digits that are known to fit in a word.
fn parse_word(digits: &[u8], radix: u32) -> Option<u64> {
    digits.first()?;
    digits
        .iter()
        .try_fold(0, |value, &digit| Some(value * u64::from(radix) + u64::from(char::from(digit).to_digit(radix)?)))
}

/// Prints the signed value in decimal, as IR text does.
impl fmt::Display for ApInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(value) = self.to_i64() {
            return fmt::Display::fmt(&value, f);
        }
        let mut rest = self.abs().words().to_vec();
        let mut chunks = Vec::new();
        while let len @ 1.. = words::trimmed(&rest).len() {
            rest.truncate(len);
            chunks.push(words::divide_by_word(&mut rest, 10u64.pow(DECIMAL_CHUNK as u32)));
        }
        let sign = if self.is_negative() { "-" } else { "" };
        write!(f, "{sign}{}", chunks.pop().unwrap_or(0))?;
        chunks.iter().rev().try_for_each(|chunk| write!(f, "{chunk:0DECIMAL_CHUNK$}"))
    }
}

impl fmt::Debug for ApInt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width())
    }
}
