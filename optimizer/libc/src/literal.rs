//! Floating-point numbers and text as people write them in arguments and read them in counterexamples.

use llathe_ir::eval::Float;
use llathe_ir::{Context, FloatKind, text};

use crate::digits::Format;

/// The shortest text that [`read_float`] takes for the same bits. A NaN has its sign, and its payload if that is not
/// the usual one. A number that no `double` equals is written as in IR.
pub fn float_text(number: Float) -> String {
    let Float { kind, bits } = number;
    if let Some((infinity, usual)) = special_bits(kind).filter(|_| number.is_nan()) {
        let (sign, magnitude) = (if number.is_negative() { "-" } else { "" }, number.abs().bits);
        return if magnitude == usual {
            format!("{sign}NaN")
        } else {
            format!("{sign}NaN({:#x})", magnitude ^ infinity)
        };
    }
    match (number.to_f64().ok().filter(|&it| Float::from_f64(kind, it) == Ok(number)), kind) {
        (Some(exact), _) if kind.bits() <= 32 => format!("{:?}", exact as f32),
        (Some(exact), _) => format!("{exact:?}"),
        (None, FloatKind::X86Fp80) => format!("0xK{bits:020X}"),
        (None, _) => format!("0x{}{:032X}", if kind == FloatKind::Fp128 { 'L' } else { 'M' }, bits.rotate_left(64)),
    }
}

/// Reads a decimal number, `inf`, `nan`, `nan(0x1)`, C's `0x1.8p3`, or the bits as IR writes them.
pub fn read_float(cx: &Context, kind: FloatKind, word: &str) -> Option<Float> {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let lower = unsigned.to_ascii_lowercase();
    let magnitude = if let Some(digits) = lower.strip_prefix("nan(0x").and_then(|rest| rest.strip_suffix(')')) {
        let (infinity, payload) = (special_bits(kind)?.0, u128::from_str_radix(digits, 16).ok()?);
        let fits = payload != 0 && payload >> infinity.trailing_zeros() == 0;
        fits.then(|| Float::new(kind, infinity | payload))?
    } else if let Some((digits, power)) = lower.strip_prefix("0x").and_then(|rest| rest.split_once('p')) {
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let power = i64::from(power.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
        let format = Format::of(kind).or_else(|_| Format::of(FloatKind::Double)).ok()?;
        format.read_hexadecimal(digits.as_bytes(), power).0.convert(kind).ok()?
    } else if unsigned.starts_with("0x") {
        Float::new(kind, cx.as_float(text::parse_constant(cx, &format!("{kind} {unsigned}")).ok()?)?)
    } else if unsigned.starts_with(['-', '+']) {
        return None;
    } else if kind == FloatKind::Float {
        Float::new(kind, unsigned.parse::<f32>().ok()?.to_bits().into())
    } else {
        Float::from_f64(kind, unsigned.parse().ok()?).ok()?
    };
    Some(if word.starts_with('-') { magnitude.negated() } else { magnitude })
}

/// Bytes as IR writes them: `c"a\00"`.
pub fn quoted(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("c\"{}\"", bytes.iter().map(spell).collect::<String>())
}

/// Infinity, and the quiet NaN without a payload.
fn special_bits(kind: FloatKind) -> Option<(u128, u128)> {
    let infinity = Float::from_f64(kind, f64::INFINITY).ok()?.bits;
    Some((infinity, infinity | 1 << (infinity.trailing_zeros() - 1)))
}

#[cfg(test)]
mod tests {
    use llathe_ir::FloatKind::{BFloat, Double, Fp128, Half, PpcFp128, X86Fp80};
    use llathe_ir::{Module, Random};

    use super::*;

    #[test]
    fn what_is_printed_is_read_as_the_same_bits() {
        let (cx, mut random) = (Module::default().cx, Random::new(1));
        for kind in [Half, BFloat, FloatKind::Float, Double, X86Fp80, Fp128, PpcFp128] {
            for round in 0..2000 {
                let bits = (u128::from(random.bits()) << 64 | u128::from(random.bits())) >> (128 - kind.bits());
                let exponent = special_bits(kind).filter(|_| round % 4 == 0).map_or(0, |it| it.0);
                let number = Float::new(kind, bits | exponent | u128::from(kind == X86Fp80) << 63);
                assert_eq!(read_float(&cx, kind, &float_text(number)), Some(number), "{}", float_text(number));
            }
        }
    }

    #[test]
    fn each_form_is_read_and_a_malformed_one_is_not() {
        let cx = Module::default().cx;
        let read = |word| read_float(&cx, FloatKind::Float, word).map(float_text).unwrap_or_default();
        let words = ["0.1", "-0x1.8p1", "0x3FF8000000000000", "-INF", "nan", "-nan(0x1)"];
        assert_eq!(words.map(read), ["0.1", "-3.0", "1.5", "-inf", "NaN", "-NaN(0x1)"]);
        assert_eq!(["--1", "0xp1", "0x1.gp1", "nan(0x0)", "nan(0x800000)", "0x1", ""].map(read), [""; 7]);
    }
}
