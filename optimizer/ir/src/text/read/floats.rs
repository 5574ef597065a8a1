//! Floating-point literals: decimal, the bits of a `double` in hexadecimal, or the bits of another type.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use super::cursor::Cursor;
use super::{Parsed, error_at};
use crate::FloatKind;

impl Cursor<'_> {
    /// The bits of a literal of type `kind`.
    pub fn float_literal(&mut self, kind: FloatKind) -> Parsed<u128> {
        let at = self.pos;
        let rest = self.rest();
        let len = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let text = std::str::from_utf8(&rest[..len]).unwrap_or_default();
        let bits = match text.strip_prefix("0x") {
            Some(digits) if digits.starts_with(['H', 'R', 'K', 'L', 'M']) => lettered_bits(digits, kind),
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| from_double(bits, kind)),
            None if text.contains('.') => text.parse().ok().map(|value: f64| from_double(value.to_bits(), kind)),
            None => None,
        };
        match bits {
            Some(Some(bits)) => {
                self.advance(len);
                Ok(bits)
            }
            Some(None) => error_at(at, format!("`{kind}` cannot hold this number exactly")),
            None => self.expected("a floating-point number such as `1.0`"),
        }
    }
}

/// `None` if the digits are malformed, and `Some(None)` if the letter is that of another type.
fn lettered_bits(text: &str, kind: FloatKind) -> Option<Option<u128>> {
    let (letter, digits) = text.split_at(1);
    let number = |digits| u128::from_str_radix(digits, 16).ok();
    let (written, bits) = match letter {
        "H" => (FloatKind::Half, number(digits)?),
        "R" => (FloatKind::BFloat, number(digits)?),
        "K" => (FloatKind::X86Fp80, number(digits)?),
        // The low word comes first, and is left out of a short literal.
        _ => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("0", digits));
            let high = if high.is_empty() { 0 } else { u64::from_str_radix(high, 16).ok()? };
            (if letter == "L" { FloatKind::Fp128 } else { FloatKind::PpcFp128 }, u128::from(high) << 64 | number(low)?)
        }
    };
    Some((written == kind && bits.checked_shr(kind.bits()).unwrap_or(0) == 0).then_some(bits))
}

/// The same number in another type, if that holds it exactly.
fn from_double(bits: u64, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::Double | FloatKind::PpcFp128 => Some(bits.into()),
        FloatKind::Half => convert::<Half>(bits),
        FloatKind::BFloat => convert::<BFloat>(bits),
        FloatKind::Float => convert::<Single>(bits),
        FloatKind::X86Fp80 => convert::<X87DoubleExtended>(bits),
        FloatKind::Fp128 => convert::<Quad>(bits),
    }
}

fn convert<T: Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<T>,
{
    let value = Double::from_bits(bits.into());
    if value.is_nan() && T::BITS < 64 {
        // A conversion would make a signalling NaN quiet, so the payload is moved by hand.
        let dropped = Double::PRECISION - T::PRECISION;
        let payload = bits & ((1 << 52) - 1);
        let rest = T::INFINITY.to_bits() | u128::from(bits >> 63) << (T::BITS - 1);
        return (payload.trailing_zeros() as usize >= dropped).then_some(rest | u128::from(payload >> dropped));
    }
    let mut loses_info = false;
    let converted: T = value.convert(&mut loses_info).value;
    (!loses_info).then(|| converted.to_bits())
}
