//! Reading numbers from text: `scanf`, `strtol` and their families.

use super::format::{Arguments, Pattern};
use super::stdio::{EOF, INPUT, on_file};
use super::{Call, Datum, Pointer, Row, ok};
use crate::stop::{Result, Stop};

pub(super) const ROUTINES: &[Row] = &[
    ("scanf", "ip.", |c| scan(c, Source::Stream(INPUT), 0)),
    ("fscanf", "ipp.", |c| scan(c, Source::Stream(c.pointer(0)), 1)),
    ("sscanf", "ipp.", |c| scan(c, Source::Memory(c.pointer(0)), 1)),
    ("atoi", "ip", atol),
    ("atol", "zp", atol),
    ("atoll", "qp", atol),
    ("atof", "dp", |c| ok(Reader::of_string(c).float()?.unwrap_or(0.0))),
    ("strtol", "zppi", |c| strtol(c, c.word(), true)),
    ("strtoul", "zppi", |c| strtol(c, c.word(), false)),
    ("strtoll", "qppi", |c| strtol(c, 8, true)),
    ("strtoull", "qppi", |c| strtol(c, 8, false)),
    ("strtod", "dpp", strtod),
    ("strtof", "fpp", strtod),
];

#[derive(Clone, Copy)]
enum Source {
    Memory(Pointer),
    Stream(Pointer),
}

struct Reader<'r, 'a> {
    call: &'r mut Call<'a>,
    source: Source,
    taken: u64,
    /// Where the field that is being read has to end.
    limit: u64,
    /// How much had been taken at the end of the last whole number.
    valid: u64,
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == 0xb
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(call: &'r mut Call<'a>, source: Source) -> Self {
        Self { call, source, taken: 0, limit: u64::MAX, valid: 0 }
    }

    fn of_string(call: &'r mut Call<'a>) -> Self {
        let source = Source::Memory(call.pointer(0));
        Self::new(call, source)
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        match self.source {
            _ if self.taken >= self.limit => Ok(None),
            Source::Memory(start) => Ok(Some(self.call.guest.byte(start.plus(self.taken))?).filter(|&byte| byte != 0)),
            Source::Stream(handle) => on_file(self.call, handle, |file, console| file.peek(console)),
        }
    }

    fn take_if(&mut self, wanted: &dyn Fn(u8) -> bool) -> Result<Option<u8>> {
        let byte = self.peek()?.filter(|&byte| wanted(byte));
        if let (Some(_), Source::Stream(handle)) = (byte, self.source) {
            on_file(self.call, handle, |file, _| file.position += 1)?;
        }
        self.taken += u64::from(byte.is_some());
        Ok(byte)
    }

    fn take_while(&mut self, wanted: &dyn Fn(u8) -> bool) -> Result<Vec<u8>> {
        std::iter::from_fn(|| self.take_if(wanted).transpose()).collect()
    }

    fn eat(&mut self, letter: u8) -> Result<bool> {
        Ok(self.take_if(&|byte| byte.to_ascii_lowercase() == letter)?.is_some())
    }

    /// Skips spaces and a sign, and says whether that was a minus.
    fn sign(&mut self) -> Result<bool> {
        self.take_while(&is_space)?;
        Ok(!self.eat(b'+')? && self.eat(b'-')?)
    }

    fn integer(&mut self, mut radix: u32) -> Result<Option<i128>> {
        let is_negative = self.sign()?;
        let mut value = None;
        if matches!(radix, 0 | 16) && self.eat(b'0')? {
            (value, self.valid) = (Some(0), self.taken);
            radix = if self.eat(b'x')? { 16 } else { radix.max(8) };
        }
        let radix = if radix == 0 { 10 } else { radix.clamp(2, 36) };
        while let Some(digit) = self.take_if(&|byte| char::from(byte).is_digit(radix))? {
            let digit = i128::from(char::from(digit).to_digit(radix).unwrap_or(0));
            (value, self.valid) = (Some((value.unwrap_or(0) * i128::from(radix) + digit).min(1 << 65)), self.taken);
        }
        Ok(value.map(|value| if is_negative { -value } else { value }))
    }

    /// Decimal numbers, infinities and NaNs.
    fn float(&mut self) -> Result<Option<f64>> {
        let mut text = String::from(if self.sign()? { "-" } else { "" });
        let mut value = None;
        // A character is taken as long as some ending would still make a number of the text.
        let may_follow = |text: &str, byte: u8| {
            let longer = format!("{text}{}", char::from(byte).to_ascii_lowercase());
            let is_word = ["infinity", "nan"].iter().any(|word| word.starts_with(longer.trim_start_matches('-')));
            !matches!(&*longer, "+" | "-" | "--") && (is_word || (longer + "0").parse::<f64>().is_ok())
        };
        while let Some(byte) = self.take_if(&|byte| may_follow(&text, byte))? {
            text.push(char::from(byte).to_ascii_lowercase());
            if let Ok(number) = text.parse() {
                (value, self.valid) = (Some(number), self.taken);
            }
        }
        Ok(value)
    }

    fn report_end(&mut self) -> Result<()> {
        let (start, end) = (self.call.pointer(0), self.call.pointer(1));
        if end.is_null() { Ok(()) } else { self.call.guest.write_pointer(end, start.plus(self.valid)) }
    }
}

fn atol(c: &mut Call<'_>) -> Result<Datum> {
    ok(Reader::of_string(c).integer(10)?.unwrap_or(0) as i64)
}

fn strtol(c: &mut Call<'_>, size: u64, is_signed: bool) -> Result<Datum> {
    let (radix, most) = (c.int(2) as u32, (1i128 << (8 * size - u64::from(is_signed))) - 1);
    let mut reader = Reader::of_string(c);
    let value = reader.integer(radix)?.unwrap_or(0);
    reader.report_end()?;
    ok(if is_signed {
        value.clamp(!most, most)
    } else if value.abs() > most {
        most
    } else {
        value
    } as i64)
}

fn strtod(c: &mut Call<'_>) -> Result<Datum> {
    let mut reader = Reader::of_string(c);
    let value = reader.float()?.unwrap_or(0.0);
    reader.report_end().and(ok(value))
}

enum Field {
    Number { size: u64, bits: u128 },
    Text(Vec<u8>),
}

fn scan(c: &mut Call<'_>, source: Source, index: usize) -> Result<Datum> {
    let (format, mut arguments, word) = (c.string(index)?, Arguments(c.pointer(index + 1)), c.word());
    let (mut pattern, mut reader, mut stored) = (Pattern(&format), Reader::new(c, source), 0);
    while let Some(byte) = pattern.next() {
        let has_matched = if is_space(byte) {
            reader.take_while(&is_space).map(|_| true)?
        } else if byte != b'%' || pattern.eat("%") {
            reader.take_if(&|next| next == byte)?.is_some()
        } else {
            let (is_kept, width, length) = (!pattern.eat("*"), pattern.number(), pattern.length(word));
            let is_counted = pattern.0.first() != Some(&b'n');
            let field = field(&mut reader, &mut pattern, width, length)?;
            if let Some(field) = field.as_ref().filter(|_| is_kept) {
                let guest = &mut *reader.call.guest;
                let to = arguments.pointer(guest)?;
                match field {
                    Field::Number { size, bits } => guest.write_int(to, *size, *bits)?,
                    Field::Text(bytes) => guest.write(to, bytes)?,
                }
                stored += i32::from(is_counted);
            }
            field.is_some()
        };
        if !has_matched {
            return ok(if stored == 0 && reader.peek()?.is_none() { EOF } else { stored });
        }
    }
    ok(stored)
}

fn field(
    reader: &mut Reader<'_, '_>,
    pattern: &mut Pattern<'_>,
    width: Option<usize>,
    length: Option<u64>,
) -> Result<Option<Field>> {
    let letter = pattern.next().unwrap_or(0);
    if !b"c[n".contains(&letter) {
        reader.take_while(&is_space)?;
    }
    reader.limit = width.or((letter == b'c').then_some(1)).map_or(u64::MAX, |width| reader.taken + width as u64);
    let integer = |value: i128| Field::Number { size: length.unwrap_or(4), bits: value as u128 };
    let text = |bytes: Vec<u8>, ending: &[u8]| (!bytes.is_empty()).then(|| Field::Text([&bytes, ending].concat()));
    let field = match letter {
        b'd' | b'u' => reader.integer(10)?.map(integer),
        b'i' => reader.integer(0)?.map(integer),
        b'o' => reader.integer(8)?.map(integer),
        b'x' | b'X' => reader.integer(16)?.map(integer),
        b'n' => Some(integer(reader.taken.into())),
        b'f' | b'e' | b'g' | b'F' | b'E' | b'G' if length != Some(16) => reader.float()?.map(|value| match length {
            Some(_) => Field::Number { size: 8, bits: value.to_bits().into() },
            None => Field::Number { size: 4, bits: (value as f32).to_bits().into() },
        }),
        b'c' => text(reader.take_while(&|_| true)?, b""),
        b's' => text(reader.take_while(&|byte| !is_space(byte))?, b"\0"),
        b'[' => {
            let is_inverted = pattern.eat("^");
            let len = pattern.0.iter().skip(1).position(|&byte| byte == b']').map_or(0, |last| last + 1);
            let set = pattern.0.split_off(..len).unwrap_or_default();
            pattern.next();
            text(reader.take_while(&|byte| is_in_set(byte, set) != is_inverted)?, b"\0")
        }
        _ => return Err(Stop::unsupported("this conversion of `scanf`")),
    };
    reader.limit = u64::MAX;
    Ok(field)
}

fn is_in_set(byte: u8, mut set: &[u8]) -> bool {
    loop {
        set = match set {
            [low, b'-', high, rest @ ..] if !(low..=high).contains(&&byte) => rest,
            [_, b'-', _, ..] => return true,
            [member, rest @ ..] if *member != byte => rest,
            rest => return !rest.is_empty(),
        };
    }
}
