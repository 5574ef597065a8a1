//! What the formats of `printf` and `scanf` have in common.

use llathe_ir::FloatKind;

use crate::Target;
use crate::stop::Stop;

/// What is left of a format.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a>(pub &'a [u8]);

/// A length modifier, or the empty text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Length(&'static str);

impl<'a> Pattern<'a> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text.as_bytes()).map(|rest| self.0 = rest).is_some()
    }

    pub fn take_while(&mut self, wanted: fn(&u8) -> bool) -> &'a [u8] {
        self.0.split_off(..self.0.iter().take_while(|byte| wanted(byte)).count()).unwrap_or_default()
    }

    pub fn number(&mut self) -> Option<u32> {
        let digits = self.take_while(u8::is_ascii_digit);
        let more = |value: u32, digit: &u8| value.saturating_mul(10).saturating_add((digit - b'0').into());
        (!digits.is_empty()).then(|| digits.iter().fold(0, more))
    }

    /// The index of the argument that `1$` and its like name.
    pub fn position(&mut self) -> Option<usize> {
        let mut ahead = *self;
        let index = ahead.number()?.checked_sub(1).filter(|_| ahead.eat("$"))?;
        *self = ahead;
        Some(index as usize)
    }

    /// The length modifier and the letter that end a conversion. `C` and `S` stand for `lc` and `ls`.
    pub fn ending(&mut self) -> (Length, u8) {
        // Those with `I` are Microsoft's.
        let all = ["hh", "h", "ll", "l", "j", "z", "t", "L", "q", "I64", "I32", "I"];
        match (all.into_iter().find(|modifier| self.eat(modifier)).unwrap_or(""), self.next().unwrap_or(0)) {
            ("", letter @ (b'C' | b'S')) => (Length("l"), letter.to_ascii_lowercase()),
            (modifier, letter) => (Length(modifier), letter),
        }
    }

    /// Refuses the conversion whose text after the `%` leads from `start` to here.
    pub fn refuse(self, start: Self, function: &str) -> Stop {
        let text = String::from_utf8_lossy(&start.0[..start.0.len() - self.0.len()]);
        Stop::refused(&format!("the conversion `%{text}` of `{function}`"))
    }
}

impl Length {
    pub fn int_size(self, target: Target) -> u64 {
        match self.0 {
            "hh" => 1,
            "h" => 2,
            "" | "I32" => 4,
            "l" => target.long,
            "z" | "t" | "I" => target.word,
            _ => 8,
        }
    }

    /// `plain` is the kind without a modifier.
    pub fn float_kind(self, plain: FloatKind, target: Target) -> Option<FloatKind> {
        match self.0 {
            "" => Some(plain),
            "l" => Some(FloatKind::Double),
            "L" => Some(target.long_double),
            _ => None,
        }
    }

    pub fn is_wide(self) -> bool {
        self.0 == "l"
    }
}

/// The wide character for a byte. Those above ASCII take the place of surrogates, as in WASI's locale "C".
pub(super) fn widen(byte: u8) -> u128 {
    u128::from(byte) | if byte.is_ascii() { 0 } else { 0xdf00 }
}
