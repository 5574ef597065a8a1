//! The formats of `printf`.

use llathe_ir::eval::Float;

use super::{Guest, Pointer};
use crate::stop::{Result, Stop};

const MAX_WIDTH: usize = 1 << 24;
/// No `double` has more digits than this that are not zero.
const MAX_DIGITS: usize = 1100;

/// The variadic arguments of a call, which lie in memory in slots of at least a word.
pub(super) struct Arguments(pub Pointer);

impl Arguments {
    fn slot(&mut self, guest: &dyn Guest, size: u64) -> Pointer {
        let size = size.next_power_of_two().max(guest.target().word);
        let slot = self.0.plus(self.0.address.wrapping_neg() % size);
        self.0 = slot.plus(size);
        slot
    }

    fn bits(&mut self, guest: &mut dyn Guest, size: u64) -> Result<u128> {
        let slot = self.slot(guest, size);
        guest.read_int(slot, size)
    }

    pub fn pointer(&mut self, guest: &mut dyn Guest) -> Result<Pointer> {
        let slot = self.slot(guest, 1);
        guest.read_pointer(slot)
    }
}

/// What is left of a format.
pub(super) struct Pattern<'a>(pub &'a [u8]);

impl Pattern<'_> {
    pub fn next(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text.as_bytes()).map(|rest| self.0 = rest).is_some()
    }

    pub fn number(&mut self) -> Option<usize> {
        let digits = self.0.split_off(..self.0.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
        let value =
            digits.iter().fold(0, |value: usize, digit| (10 * value + usize::from(digit - b'0')).min(MAX_WIDTH));
        (!digits.is_empty()).then_some(value)
    }

    /// The bytes of the integer that a length modifier names. `L` gives 16.
    pub fn length(&mut self, word: u64) -> Option<u64> {
        let sizes = [("hh", 1), ("h", 2), ("ll", 8), ("l", word), ("j", 8), ("z", word), ("t", word), ("L", 16)];
        sizes.into_iter().find(|(modifier, _)| self.eat(modifier)).map(|entry| entry.1)
    }
}

#[derive(Default)]
struct Spec {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
}

pub(super) fn format(guest: &mut dyn Guest, pattern: &[u8], arguments: Pointer) -> Result<Vec<u8>> {
    let (mut pattern, mut arguments, mut text) = (Pattern(pattern), Arguments(arguments), Vec::new());
    while let Some(byte) = pattern.next() {
        if byte != b'%' || pattern.eat("%") {
            text.push(byte);
            continue;
        }
        let spec = Spec::read(&mut pattern, &mut || Ok(arguments.bits(guest, 4)? as i32))?;
        let length = pattern.length(guest.target().word);
        match pattern.next() {
            Some(letter @ (b'd' | b'i' | b'u' | b'o' | b'x' | b'X')) => {
                let size = length.unwrap_or(4).min(8);
                spec.integer(letter, arguments.bits(guest, size.max(4))? as u64, size, &mut text);
            }
            Some(letter) if b"fega".contains(&letter.to_ascii_lowercase()) => {
                let kind = if length == Some(16) { guest.target().long_double } else { llathe_ir::FloatKind::Double };
                let number = Float::new(kind, arguments.bits(guest, u64::from(kind.bits() / 8))?);
                spec.float(letter, number.convert(llathe_ir::FloatKind::Double)?.to_f64()?, &mut text);
            }
            Some(b'c') => spec.pad("", &[arguments.bits(guest, 4)? as u8], false, &mut text),
            Some(b's') => {
                let (start, most) = (arguments.pointer(guest)?, spec.precision.map_or(u64::MAX, |most| most as u64));
                let string = if start.is_null() { b"(null)".to_vec() } else { guest.string_within(start, most)? };
                spec.pad("", &string, false, &mut text);
            }
            Some(b'p') => {
                spec.pad("0x", format!("{:x}", arguments.pointer(guest)?.address).as_bytes(), false, &mut text)
            }
            Some(b'n') => {
                let counter = arguments.pointer(guest)?;
                guest.write_int(counter, length.unwrap_or(4), text.len() as u128)?;
            }
            _ => return Err(Stop::undefined("a format has a conversion that `printf` does not know")),
        }
    }
    Ok(text)
}

impl Spec {
    fn read(pattern: &mut Pattern<'_>, argument: &mut dyn FnMut() -> Result<i32>) -> Result<Self> {
        let mut spec = Self::default();
        while pattern.0.first().is_some_and(|flag| b"-+ #0'".contains(flag)) {
            spec.flags.extend(pattern.next());
        }
        let width = if pattern.eat("*") { argument()? } else { pattern.number().unwrap_or(0) as i32 };
        spec.flags.extend((width < 0).then_some(b'-'));
        spec.width = (width.unsigned_abs() as usize).min(MAX_WIDTH);
        if pattern.eat(".") {
            let given = if pattern.eat("*") { usize::try_from(argument()?).ok() } else { pattern.number().or(Some(0)) };
            spec.precision = given.map(|precision| precision.min(MAX_WIDTH));
        }
        Ok(spec)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")].iter().find(|it| it.0).map_or("", |it| it.1)
    }

    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool, text: &mut Vec<u8>) {
        let gap = self.width.saturating_sub(prefix.len() + body.len());
        let (before, zeros, after) = match () {
            () if self.has(b'-') => (0, 0, gap),
            () if self.has(b'0') && may_use_zeros => (0, gap, 0),
            () => (gap, 0, 0),
        };
        text.extend([&b" ".repeat(before), prefix.as_bytes(), &b"0".repeat(zeros), body, &b" ".repeat(after)].concat());
    }

    fn integer(&self, letter: u8, bits: u64, size: u64, text: &mut Vec<u8>) {
        let unused = 64 - 8 * size;
        let (signed, unsigned) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let is_marked = self.has(b'#') && unsigned != 0;
        let (prefix, digits) = match letter {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", unsigned.to_string()),
            b'o' => ("", format!("{}{unsigned:o}", if is_marked { "0" } else { "" })),
            b'x' => (if is_marked { "0x" } else { "" }, format!("{unsigned:x}")),
            _ => (if is_marked { "0X" } else { "" }, format!("{unsigned:X}")),
        };
        let is_blank = unsigned == 0 && self.precision == Some(0) && !(letter == b'o' && self.has(b'#'));
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        self.pad(prefix, (zeros + if is_blank { "" } else { &digits }).as_bytes(), self.precision.is_none(), text);
    }

    fn float(&self, letter: u8, number: f64, text: &mut Vec<u8>) {
        let (size, precision) = (number.abs(), self.precision.unwrap_or(6));
        let (mut digits, exponent) = match letter.to_ascii_lowercase() {
            _ if !size.is_finite() => (if size.is_nan() { "nan" } else { "inf" }.to_owned(), String::new()),
            b'f' => (fixed(size, precision), String::new()),
            b'e' => with_exponent(scientific(size, precision)),
            b'g' => self.general(size, precision.max(1)),
            _ => hexadecimal(size, self.precision),
        };
        if self.has(b'#') && size.is_finite() && !digits.contains('.') {
            digits.push('.');
        }
        let radix = if letter.eq_ignore_ascii_case(&b'a') && size.is_finite() { "0x" } else { "" };
        let [mut prefix, mut body] = [self.sign(number.is_sign_negative()).to_owned() + radix, digits + &exponent];
        if letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(&prefix, body.as_bytes(), size.is_finite(), text);
    }

    fn general(&self, size: f64, significant: usize) -> (String, String) {
        let (digits, power) = scientific(size, significant - 1);
        let (mut digits, exponent) = match significant as i32 - 1 - power {
            decimals @ 0.. if power >= -4 => (fixed(size, decimals as usize), String::new()),
            _ => with_exponent((digits, power)),
        };
        if !self.has(b'#') && digits.contains('.') {
            digits.truncate(digits.trim_end_matches('0').trim_end_matches('.').len());
        }
        (digits, exponent)
    }
}

fn fixed(size: f64, decimals: usize) -> String {
    format!("{size:.*}", decimals.min(MAX_DIGITS)) + &"0".repeat(decimals.saturating_sub(MAX_DIGITS))
}

fn scientific(size: f64, decimals: usize) -> (String, i32) {
    let text = format!("{size:.*e}", decimals.min(MAX_DIGITS));
    let (digits, power) = text.split_once('e').unwrap_or_default();
    (digits.to_owned() + &"0".repeat(decimals.saturating_sub(MAX_DIGITS)), power.parse().unwrap_or(0))
}

fn with_exponent((digits, power): (String, i32)) -> (String, String) {
    (digits, format!("e{power:+03}"))
}

fn hexadecimal(size: f64, precision: Option<usize>) -> (String, String) {
    let (biased, fraction) = ((size.to_bits() >> 52) as i32, size.to_bits() & ((1 << 52) - 1));
    let power = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
    let unit = 1 << (4 * (13 - precision.unwrap_or(13).min(13)));
    let whole = u64::from(biased > 0) << 52 | fraction;
    let rounded = libm::rint(whole as f64 / unit as f64) as u64 * unit;
    let mut digits = format!("{:014x}", rounded).into_bytes();
    let shortest = || digits.iter().rposition(|&digit| digit != b'0').unwrap_or(0);
    digits.resize(1 + precision.unwrap_or_else(shortest), b'0');
    if digits.len() > 1 {
        digits.insert(1, b'.');
    }
    (String::from_utf8_lossy(&digits).into_owned(), format!("p{power:+}"))
}
