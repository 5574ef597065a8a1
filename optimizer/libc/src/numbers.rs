//! Reading numbers from text, for `strtol`, `strtod` and their families and for `scanf`.

use llathe_ir::FloatKind;
use llathe_ir::eval::Float;

use crate::digits::Format;
use crate::stdio::on_file;
use crate::stop::Result;
use crate::{Call, Datum, Errno, Pointer, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("atoi", "ip", atol),
    ("atol", "zp", atol),
    ("atoll", "qp", atol),
    ("atof", "dp", |c| strtod(c, FloatKind::Double)),
    ("strtol", "zppi", |c| strtol(c, c.target().long, true)),
    ("strtoul", "zppi", |c| strtol(c, c.target().long, false)),
    ("strtoll", "qppi", |c| strtol(c, 8, true)),
    ("strtoull", "qppi", |c| strtol(c, 8, false)),
    ("strtoimax", "qppi", |c| strtol(c, 8, true)),
    ("strtoumax", "qppi", |c| strtol(c, 8, false)),
    ("strtof", "fpp", |c| strtod(c, FloatKind::Float)),
    ("strtod", "dpp", |c| strtod(c, FloatKind::Double)),
    ("strtold", "Lpp", |c| strtod(c, c.target().long_double)),
];

/// A larger exponent is as good as infinite, however many digits stand before it.
const MAX_EXPONENT: i128 = 1 << 40;
/// The bit of a subnormal number of either sign in the mask of `llvm.is.fpclass`.
const SUBNORMAL: u32 = 1 << 4 | 1 << 7;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Memory(Pointer),
    Stream(Pointer),
}

/// Takes characters as long as some ending would still make a number of them, and so looks ahead by only one.
pub(super) struct Reader<'r, 'a> {
    pub call: &'r mut Call<'a>,
    source: Source,
    pub taken: u64,
    /// Where the field that is being read has to end.
    pub limit: u64,
    /// How much had been taken at the end of the last whole number.
    pub valid: u64,
}

pub(super) fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0xb
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(call: &'r mut Call<'a>, source: Source) -> Self {
        Self { call, source, taken: 0, limit: u64::MAX, valid: 0 }
    }

    fn of_string(call: &'r mut Call<'a>) -> Self {
        let source = Source::Memory(call.pointer(0));
        Self::new(call, source)
    }

    pub fn peek(&mut self) -> Result<Option<u8>> {
        match self.source {
            _ if self.taken >= self.limit => Ok(None),
            Source::Memory(start) => Ok(Some(self.call.guest.byte(start.plus(self.taken))?).filter(|&byte| byte != 0)),
            Source::Stream(handle) => on_file(self.call, handle, |file, console| file.peek(console)),
        }
    }

    pub fn take_if(&mut self, wanted: &dyn Fn(u8) -> bool) -> Result<Option<u8>> {
        let byte = self.peek()?.filter(|&byte| wanted(byte));
        if let (Some(_), Source::Stream(handle)) = (byte, self.source) {
            on_file(self.call, handle, |file, console| file.next(console))?;
        }
        self.taken += u64::from(byte.is_some());
        Ok(byte)
    }

    pub fn take_while(&mut self, wanted: &dyn Fn(u8) -> bool) -> Result<Vec<u8>> {
        std::iter::from_fn(|| self.take_if(wanted).transpose()).collect()
    }

    /// Takes as much of a text as is there, in either case, and says whether that was all.
    fn eat(&mut self, text: &str) -> Result<bool> {
        for letter in text.bytes() {
            if self.take_if(&|byte| byte.to_ascii_lowercase() == letter)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As [`eat`](Self::eat), for a text with which a number may end.
    fn eat_ending(&mut self, text: &str) -> Result<bool> {
        let is_there = self.eat(text)?;
        self.valid = if is_there { self.taken } else { self.valid };
        Ok(is_there)
    }

    /// Says whether there was a minus.
    fn sign(&mut self) -> Result<bool> {
        Ok(!self.eat("+")? && self.eat("-")?)
    }

    fn digits(&mut self, radix: u32) -> Result<Vec<u8>> {
        let digits = self.take_while(&|byte| char::from(byte).is_digit(radix))?;
        self.valid = if digits.is_empty() { self.valid } else { self.taken };
        Ok(digits)
    }

    /// Its magnitude is at most 2⁶⁵.
    fn signed(&mut self, mut radix: u32) -> Result<Option<i128>> {
        let is_negative = self.sign()?;
        let is_c23 = self.call.routine.is_c23;
        let has_zero = (matches!(radix, 0 | 16) || radix == 2 && is_c23) && self.eat_ending("0")?;
        radix = match radix {
            0 | 16 if has_zero && self.eat("x")? => 16,
            0 | 2 if has_zero && is_c23 && self.eat("b")? => 2,
            0 if has_zero => 8,
            0 => 10,
            _ => radix,
        };
        let digits = self.digits(radix)?;
        let values = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
        let value = values.fold(0, |value, digit| (value * i128::from(radix) + i128::from(digit)).min(1 << 65));
        Ok((has_zero || !digits.is_empty()).then_some(if is_negative { -value } else { value }))
    }

    /// An integer of `size` bytes, or the nearest one.
    pub fn integer(&mut self, radix: u32, size: u64, is_signed: bool) -> Result<Option<i128>> {
        self.take_while(&is_space)?;
        let Some(value) = self.signed(radix)? else { return self.no_number() };
        let most = (1i128 << (8 * size - u64::from(is_signed))) - 1;
        if if is_signed { (!most..=most).contains(&value) } else { value.abs() <= most } {
            return Ok(Some(value));
        }
        self.call.set_errno(Errno::RANGE).map(|()| Some(if is_signed && value < 0 { !most } else { most }))
    }

    /// Programs for other platforms count on `errno` staying as it is.
    fn no_number<T>(&mut self) -> Result<Option<T>> {
        if self.call.target().is_wasi() { self.call.set_errno(Errno::INVAL).map(|()| None) } else { Ok(None) }
    }

    pub fn float(&mut self, kind: FloatKind) -> Result<Option<Float>> {
        self.take_while(&is_space)?;
        let (format, is_negative) = (Format::of(kind)?, self.sign()?);
        let magnitude = match self.peek()?.map(|byte| byte.to_ascii_lowercase()) {
            Some(b'i') if self.eat_ending("inf")? => self.eat_ending("inity").map(|_| Some(format.infinity()))?,
            Some(b'n') if self.eat_ending("nan")? => {
                if self.eat("(")? {
                    self.take_while(&|byte| byte.is_ascii_alphanumeric() || byte == b'_')?;
                    self.eat_ending(")")?;
                }
                Some(format.nan())
            }
            Some(b'i' | b'n') => None,
            _ => self.finite(format)?,
        };
        let Some(magnitude) = magnitude else { return self.no_number() };
        let drops_sign = magnitude.is_nan() && self.call.target().is_wasi();
        Ok(Some(if is_negative && !drops_sign { magnitude.negated() } else { magnitude }))
    }

    fn finite(&mut self, format: Format) -> Result<Option<Float>> {
        let has_zero = self.eat_ending("0")?;
        let is_hex = has_zero && self.eat("x")?;
        let radix = if is_hex { 16 } else { 10 };
        let whole = self.digits(radix)?;
        let has_whole = !whole.is_empty() || has_zero && !is_hex;
        let has_point = if has_whole { self.eat_ending(".")? } else { self.eat(".")? };
        let fraction = if has_point { self.digits(radix)? } else { Vec::new() };
        if !has_whole && fraction.is_empty() {
            return Ok(has_zero.then(|| format.read_decimal(b"", 0).0));
        }
        let exponent = if self.eat(if is_hex { "p" } else { "e" })? { self.signed(10)? } else { None };
        let (exponent, places) =
            (exponent.unwrap_or(0).clamp(-MAX_EXPONENT, MAX_EXPONENT) as i64, fraction.len() as i64);
        let digits: Vec<u8> = whole.into_iter().chain(fraction).skip_while(|&digit| digit == b'0').collect();
        let (number, is_exact) = if is_hex {
            format.read_hexadecimal(&digits, exponent - 4 * places)
        } else {
            format.read_decimal(&digits, exponent - places)
        };
        // C leaves it open whether a subnormal result counts. In WASI's library a hexadecimal one does not.
        if !is_exact && (number.is_infinite() || number.is_zero() || !is_hex && number.class()? & SUBNORMAL != 0) {
            self.call.set_errno(Errno::RANGE)?;
        }
        Ok(Some(number))
    }

    /// Stores where the number ends, if the routine has a place for that.
    fn report_end(&mut self) -> Result<()> {
        let end = if self.call.args.len() > 1 { self.call.pointer(1) } else { Pointer::NULL };
        if end.is_null() { Ok(()) } else { self.call.guest.write_pointer(end, self.call.pointer(0).plus(self.valid)) }
    }
}

fn atol(c: &mut Call<'_>) -> Result<Datum> {
    let mut reader = Reader::of_string(c);
    reader.take_while(&is_space)?;
    ok(reader.signed(10)?.unwrap_or(0) as i64)
}

fn strtol(c: &mut Call<'_>, size: u64, is_signed: bool) -> Result<Datum> {
    let mut reader = Reader::of_string(c);
    let result = match reader.call.int(2) as u32 {
        radix @ (0 | 2..=36) => ok(reader.integer(radix, size, is_signed)?.unwrap_or(0) as i64),
        _ => reader.call.fail(Errno::INVAL, 0),
    };
    reader.report_end().and(result)
}

fn strtod(c: &mut Call<'_>, kind: FloatKind) -> Result<Datum> {
    let mut reader = Reader::of_string(c);
    let number = reader.float(kind)?.unwrap_or(Float::new(kind, 0));
    reader.report_end()?;
    if kind.bits() > 64 { ok(number) } else { ok(number.to_f64()?) }
}
