//! The formats of `printf`.

use llathe_ir::FloatKind;
use llathe_ir::eval::Float;
use llathe_ir::link::Platform;

use crate::digits::{Decimal, Format};
use crate::pattern::{Length, Pattern, widen};
use crate::stop::{Result, Stop};
use crate::{Call, Errno, Pointer, Target};

/// The most bytes that one conversion pads its text to.
const MAX_WIDTH: usize = 1 << 26;
/// The hexadecimal digits after the point of an `fp128`.
const HEX_DIGITS: usize = 28;

/// A width or a precision.
#[derive(Clone, Copy)]
enum Count {
    Given(u32),
    Argument(usize),
}

struct Conversion<'a> {
    flags: &'a [u8],
    width: Count,
    precision: Option<Count>,
    length: Length,
    letter: u8,
    argument: usize,
}

/// The arguments that a format names, in any order: the index of each, and its size.
#[derive(Default)]
struct Arguments(Vec<(usize, u64)>);

impl Arguments {
    fn add(&mut self, position: Option<usize>, size: u64) -> usize {
        let index = position.unwrap_or(self.0.len());
        self.0.push((index, size));
        index
    }

    fn count(&mut self, pattern: &mut Pattern<'_>) -> Count {
        if pattern.eat("*") {
            Count::Argument(self.add(pattern.position(), 4))
        } else {
            Count::Given(pattern.number().unwrap_or(0))
        }
    }

    /// Where each one is. They lie in memory in slots of at least a word.
    fn addresses(&self, mut next: Pointer, target: Target) -> Result<Vec<Pointer>> {
        let mut sizes = vec![0; self.0.len()];
        self.0.iter().for_each(|&(index, size)| sizes.get_mut(index).into_iter().for_each(|known| *known = size));
        sizes.truncate(sizes.iter().take_while(|&&size| size > 0).count());
        if self.0.iter().any(|entry| entry.0 >= sizes.len()) {
            return Err(Stop::undefined("a format of `printf` skips one of its numbered arguments"));
        }
        let address = |&size: &u64| {
            let align = size.next_power_of_two().min(target.max_align).max(target.word);
            let slot = next.plus(next.address.wrapping_neg() % align);
            next = slot.plus(size);
            slot
        };
        Ok(sizes.iter().map(address).collect())
    }
}

/// Adds to `text`, up to an error if there is one.
pub(super) fn format(
    c: &mut Call<'_>,
    pattern: &[u8],
    first: Pointer,
    text: &mut Vec<u8>,
) -> Result<Result<(), Errno>> {
    let (mut pattern, mut arguments, mut pieces) = (Pattern(pattern), Arguments::default(), Vec::new());
    while !pattern.0.is_empty() {
        let plain = if pattern.eat("%%") { b"%" } else { pattern.take_while(|&byte| byte != b'%') };
        let converts = !pattern.0.starts_with(b"%%") && pattern.eat("%");
        pieces.push((plain, converts.then(|| Conversion::read(&mut pattern, &mut arguments, c.target())).transpose()?));
    }
    let addresses = arguments.addresses(first, c.target())?;
    for (plain, conversion) in pieces {
        text.extend(plain);
        if let Some(conversion) = conversion
            && let Err(error) = conversion.print(c, &addresses, text)?
        {
            return Ok(Err(error));
        }
    }
    Ok(Ok(()))
}

/// Whether a number is passed as a pointer to it, as Windows does with what has more than eight bytes.
fn is_indirect(kind: FloatKind, target: Target) -> bool {
    kind != FloatKind::Double && target.platform == Platform::Windows && target.word == 8
}

impl<'a> Conversion<'a> {
    fn read(pattern: &mut Pattern<'a>, arguments: &mut Arguments, target: Target) -> Result<Self> {
        let (start, position) = (*pattern, pattern.position());
        let (flags, width) = (pattern.take_while(|flag| b"-+ #0'".contains(flag)), arguments.count(pattern));
        let precision = pattern.eat(".").then(|| arguments.count(pattern));
        let (length, letter) = pattern.ending();
        let size = match (letter, length.float_kind(FloatKind::Double, target)) {
            (b'd' | b'i' | b'u' | b'o' | b'x' | b'X', _) => length.int_size(target).max(4),
            (_, Some(kind)) if b"fega".contains(&letter.to_ascii_lowercase()) => {
                if is_indirect(kind, target) {
                    target.word
                } else {
                    (kind.bits() / 8).into()
                }
            }
            (b'c', _) => 4,
            (b's' | b'p' | b'n', _) => target.word,
            (b'm', _) => 0,
            _ => return Err(pattern.refuse(start, "printf")),
        };
        let argument = if size == 0 { 0 } else { arguments.add(position, size) };
        Ok(Self { flags, width, precision, length, letter, argument })
    }

    fn print(&self, c: &mut Call<'_>, addresses: &[Pointer], text: &mut Vec<u8>) -> Result<Result<(), Errno>> {
        let mut count = |count| match count {
            Count::Given(number) => Ok(i64::from(number)),
            Count::Argument(index) => c.guest.read_int(addresses[index], 4).map(|bits| i64::from(bits as i32)),
        };
        let (width, precision) = (count(self.width)?, self.precision.map(count).transpose()?);
        let mut spec = Spec {
            flags: [self.flags, if width < 0 { b"-" } else { b"" }].concat(),
            width: width.unsigned_abs() as usize,
            precision: precision.and_then(|precision| usize::try_from(precision).ok()),
        };
        if spec.width > MAX_WIDTH || self.letter != b's' && spec.precision > Some(MAX_WIDTH) {
            return Err(Stop::refused(&format!("widths and precisions above {MAX_WIDTH} in `printf`")));
        }
        let (target, address) = (c.target(), addresses.get(self.argument).copied().unwrap_or_default());
        match self.letter {
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                let size = self.length.int_size(target);
                spec.integer(self.letter, c.guest.read_int(address, size.max(4))? as u64, size, text);
            }
            b'p' => {
                spec.flags.push(b'#');
                spec.integer(b'x', c.guest.read_address(address)?, target.word, text);
            }
            b'n' => {
                let counter = c.guest.read_pointer(address)?;
                c.guest.write_int(counter, self.length.int_size(target), text.len() as u128)?;
            }
            b'c' | b's' | b'm' => match self.characters(c, address, spec.precision.unwrap_or(usize::MAX))? {
                Some(bytes) => spec.pad("", &bytes, false, text),
                None => return Ok(Err(Errno::ILSEQ)),
            },
            _ => {
                let kind = self.length.float_kind(FloatKind::Double, target).unwrap_or(FloatKind::Double);
                let address = if is_indirect(kind, target) { c.guest.read_pointer(address)? } else { address };
                spec.float(self.letter, Float::new(kind, c.guest.read_int(address, (kind.bits() / 8).into())?), text)?;
            }
        }
        Ok(Ok(()))
    }

    /// `None` if a wide character has no byte.
    fn characters(&self, c: &mut Call<'_>, address: Pointer, most: usize) -> Result<Option<Vec<u8>>> {
        let narrow = |code: u128| Some(code as u8).filter(|&byte| !self.length.is_wide() || widen(byte) == code);
        let cut = |text: &str| Some(text.bytes().take(most).collect());
        let start = match self.letter {
            b'c' => return Ok(narrow(c.guest.read_int(address, 4)?).map(|byte| vec![byte])),
            b'm' => return Ok(cut(c.describe_errno()?)),
            _ => c.guest.read_pointer(address)?,
        };
        if start.is_null() {
            return Ok(cut("(null)"));
        }
        let size = if self.length.is_wide() { c.target().wide_char } else { 1 };
        Ok(c.guest.characters(start, size, most as u64)?.into_iter().map(|code| narrow(code.into())).collect())
    }
}

/// How a value is laid out.
struct Spec {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
}

impl Spec {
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

    fn float(&self, letter: u8, number: Float, text: &mut Vec<u8>) -> Result<()> {
        let (parts, style) = (Format::of(number.kind)?.split(number), letter.to_ascii_lowercase());
        let is_finite = !number.is_nan() && !number.is_infinite();
        let (digits, exponent) = match style {
            _ if !is_finite => (if number.is_nan() { "nan" } else { "inf" }.to_owned(), String::new()),
            b'a' => hexadecimal(parts, self.precision),
            _ => decimal(style, Decimal::new(parts), self.precision.unwrap_or(6) as i64),
        };
        let is_shortest = style == b'g' && !self.has(b'#') || style == b'a' && self.precision.is_none();
        let digits = if is_shortest { digits.trim_end_matches('0') } else { &digits };
        let digits = if self.has(b'#') { digits } else { digits.trim_end_matches('.') };
        let radix = if style == b'a' && is_finite { "0x" } else { "" };
        let [mut prefix, mut body] = [[self.sign(number.is_negative()), radix].concat(), [digits, &exponent].concat()];
        if letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(&prefix, body.as_bytes(), is_finite, text);
        Ok(())
    }
}

/// The digits, with a point in any case, and the exponent.
fn decimal(style: u8, mut number: Decimal, precision: i64) -> (String, String) {
    let significant = match style {
        b'f' => number.point + precision,
        b'e' => precision + 1,
        _ => precision.max(1),
    };
    number.round(significant);
    match (style, number.point) {
        (b'f', point) => (number.text(point, precision), String::new()),
        (b'g', point @ -3..) if point <= significant => (number.text(point, significant - point), String::new()),
        (_, point) => (number.text(1, significant - 1), format!("e{:+03}", point - 1)),
    }
}

/// As [`decimal`]. The first digit is 1 for a subnormal number too, unless rounding makes it 2.
fn hexadecimal((integer, power): (u128, i64), precision: Option<usize>) -> (String, String) {
    let top = integer.checked_ilog2();
    let (whole, decimals) = (integer << (4 * HEX_DIGITS as u32 - top.unwrap_or(0)), precision.unwrap_or(HEX_DIGITS));
    let kept = decimals.min(HEX_DIGITS);
    let unit = 1 << (4 * (HEX_DIGITS - kept));
    let rounded = whole / unit + u128::from(2 * (whole % unit) + ((whole / unit) & 1) > unit);
    let mut digits = format!("{rounded:00$x}", kept + 1) + &"0".repeat(decimals - kept);
    digits.insert(1, '.');
    (digits, format!("p{:+}", top.map_or(0, |top| power + i64::from(top))))
}
