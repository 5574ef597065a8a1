//! Reading words, numbers, names and strings. Between calls the cursor stands at the start of a token.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memmem};

use super::names::Name;
use super::{Parsed, error_at};
use crate::text::spelling::is_name_byte;

/// What a byte may start between tokens.
#[derive(Clone, Copy)]
enum Gap {
    None,
    Space,
    Comment,
}

static GAPS: [Gap; 256] = {
    let mut gaps = [Gap::None; 256];
    (gaps[b';' as usize], gaps[b'/' as usize]) = (Gap::Comment, Gap::Comment);
    let mut byte = 0;
    while byte <= b' ' as usize {
        gaps[byte] = Gap::Space;
        byte += 1;
    }
    gaps
};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub source: &'a [u8],
    pub pos: usize,
}

impl<'a> Cursor<'a> {
    /// The next byte, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline(always)]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.source.get(self.pos + ahead).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.source[self.pos..]
    }

    /// The text from `start` to here.
    #[inline(always)]
    pub fn since(&self, start: usize) -> &'a [u8] {
        &self.source[start..self.pos]
    }

    /// Moves past `len` bytes and any space and comments after them.
    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        let mut pos = self.pos + len;
        while let Some(&byte) = self.source.get(pos) {
            match GAPS[usize::from(byte)] {
                Gap::None => break,
                Gap::Space => pos += 1,
                Gap::Comment => {
                    pos = skip_comments(self.source, pos);
                    break;
                }
            }
        }
        self.pos = pos;
    }

    /// Moves past `text`, which is several tokens as LLVM spaces them, if exactly that is next. This is only a shortcut.
    #[inline(always)]
    pub fn eat_exactly<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        let found = self.source.get(self.pos..self.pos + N) == Some(text);
        if found {
            self.advance(N);
        }
        found
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { self.expected_text(&[byte]) }
    }

    /// Moves past a comma that continues an instruction, rather than starting its metadata.
    #[inline(always)]
    pub fn eat_comma(&mut self) -> bool {
        let start = self.pos;
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.pos = start;
        }
        found
    }

    /// Whether a list that ends with `close` has another element, moving past the comma or the end.
    #[inline(always)]
    pub fn list_continues(&mut self, close: u8, is_first: bool) -> Parsed<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            self.expected(&format!("`,` or `{}`", char::from(close)))
        }
    }

    /// The run of name bytes that starts `ahead` bytes from here.
    #[inline(always)]
    pub fn word_at(&self, ahead: usize) -> &'a [u8] {
        let rest = self.source.get(self.pos + ahead..).unwrap_or_default();
        let mut len = 0;
        while len < rest.len() && is_name_byte(rest[len]) {
            len += 1;
        }
        &rest[..len]
    }

    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        self.word_at(0)
    }

    /// Moves past the next word, which may be empty.
    #[inline(always)]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Whether `keyword` is next, and is no label.
    #[inline(always)]
    pub fn at_word(&self, keyword: &str) -> bool {
        self.rest().starts_with(keyword.as_bytes()) && {
            let next = self.peek_at(keyword.len());
            !is_name_byte(next) && next != b':'
        }
    }

    #[inline(always)]
    pub fn eat_word(&mut self, keyword: &str) -> bool {
        let found = self.at_word(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_word(keyword) { Ok(()) } else { self.expected_text(keyword.as_bytes()) }
    }

    /// Moves past the next word if `meaning` knows it.
    #[inline(always)]
    pub fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = Some(self.peek_word()).filter(|word| !word.is_empty())?;
        let found = meaning(word)?;
        self.advance(word.len());
        Some(found)
    }

    #[inline(always)]
    pub fn keyword<T>(&mut self, what: &str, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Parsed<T> {
        self.eat_keyword(meaning).map_or_else(|| self.expected(what), Ok)
    }

    /// The value and length of the digits `ahead` bytes from here. The value is right for up to 19 digits.
    #[inline(always)]
    pub fn digits_at(&self, ahead: usize) -> (u64, usize) {
        self.short_digits_at(ahead).unwrap_or_else(|| self.long_digits_at(ahead))
    }

    /// Up to seven digits, read as one word without a branch for each.
    #[inline(always)]
    fn short_digits_at(&self, ahead: usize) -> Option<(u64, usize)> {
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let start = self.pos + ahead;
        let digits = u64::from_le_bytes(self.source.get(start..start + 8)?.try_into().ok()?) ^ (0x30 * EACH_BYTE);
        // A carry can only leave a byte that is no digit, so it never reaches one that counts.
        let others = (digits.wrapping_add(0x76 * EACH_BYTE) | digits) & (0x80 * EACH_BYTE);
        let len = others.trailing_zeros() / 8;
        if len == 0 || len == 8 {
            return None;
        }
        let digits = digits << (64 - 8 * len);
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        Some((quads.wrapping_mul(10_000 << 32 | 1) >> 32, len as usize))
    }

    /// The number after the sigil that is next, if it is short, and the length of both.
    #[inline(always)]
    pub fn peek_short_number(&self) -> Option<(u32, usize)> {
        self.short_digits_at(1).map(|(number, digits)| (number as u32, 1 + digits))
    }

    #[inline(never)]
    fn long_digits_at(&self, ahead: usize) -> (u64, usize) {
        let (mut value, mut len) = (0u64, 0);
        while let digit @ 0..=9 = self.peek_at(ahead + len).wrapping_sub(b'0') {
            value = value.wrapping_mul(10).wrapping_add(digit.into());
            len += 1;
        }
        (value, len)
    }

    /// A decimal number that is not negative and fits in `T`.
    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.number_at(0)
    }

    /// A number after a sigil of `ahead` bytes.
    #[inline(always)]
    pub fn number_at<T: TryFrom<u64>>(&mut self, ahead: usize) -> Parsed<T> {
        let (value, len) = match self.digits_at(ahead) {
            found @ (_, 1..=19) => found,
            (_, len) => self.long_number(ahead, len)?,
        };
        let Ok(value) = T::try_from(value) else { return error_at(self.pos, "this number is too large") };
        self.advance(ahead + len);
        Ok(value)
    }

    #[cold]
    fn long_number(&self, ahead: usize, len: usize) -> Parsed<(u64, usize)> {
        let (digits, radix, len) = match self.peek_word() {
            word @ [b'u', b'0', b'x', digits @ ..] if ahead == 0 && self.at_hex_integer() => (digits, 16, word.len()),
            _ if len == 0 => return self.expected("a number"),
            _ => (&self.rest()[ahead..ahead + len], 10, len),
        };
        let number = u64::from_str_radix(&String::from_utf8_lossy(digits), radix);
        number.map(|number| (number, len)).or_else(|_| error_at(self.pos, "this number is too large"))
    }

    /// Whether a number such as `u0xFF` or `s0x80` is next.
    pub fn at_hex_integer(&self) -> bool {
        matches!(self.peek_word(), [b'u' | b's', b'0', b'x', digits @ ..]
            if !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit))
    }

    /// A number between parentheses.
    pub fn parenthesized_number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    /// A quoted string, with its escapes resolved.
    pub fn string(&mut self) -> Parsed<Cow<'a, [u8]>> {
        self.string_at(0)
    }

    /// A string after a sigil of `ahead` bytes.
    pub fn string_at(&mut self, ahead: usize) -> Parsed<Cow<'a, [u8]>> {
        if self.peek_at(ahead) != b'"' {
            return self.expected("a string");
        }
        let rest = &self.rest()[ahead + 1..];
        let plain = memchr2(b'"', b'\\', rest).unwrap_or(rest.len());
        let escaped = rest.get(plain) != Some(&b'"');
        let Some(len) = (if escaped { memchr(b'"', rest) } else { Some(plain) }) else {
            return error_at(self.pos, "this string is never closed");
        };
        self.advance(ahead + len + 2);
        Ok(if escaped { unescape(&rest[..len]).into() } else { rest[..len].into() })
    }

    /// The name after the sigil that is next.
    #[inline(always)]
    pub fn name(&mut self) -> Parsed<Name<'a>> {
        if self.peek_at(1).is_ascii_digit() {
            return Ok(Name::Number(self.number_at(1)?));
        }
        let word = self.word_at(1);
        if word.is_empty() {
            return self.quoted_name(1);
        }
        self.advance(1 + word.len());
        Ok(Name::Text(word.into()))
    }

    /// The name after `sigil`, which must be next.
    pub fn name_after(&mut self, sigil: u8) -> Parsed<Name<'a>> {
        if self.peek() == sigil {
            self.name()
        } else {
            self.expected(&format!("a name that starts with `{}`", char::from(sigil)))
        }
    }

    pub fn quoted_name(&mut self, ahead: usize) -> Parsed<Name<'a>> {
        let at = self.pos;
        if self.peek_at(ahead) != b'"' {
            return error_at(at, format!("expected a name after `{}`", char::from(self.peek())));
        }
        match self.string_at(ahead)? {
            Cow::Owned(text) if text.contains(&0) => error_at(at, "a name cannot contain a zero byte"),
            text => Ok(Name::Text(text)),
        }
    }

    /// The name after `!`, which has escapes but no quotes.
    pub fn metadata_name(&mut self) -> Parsed<Cow<'a, [u8]>> {
        let rest = self.rest().strip_prefix(b"!").unwrap_or_default();
        let name = &rest[..rest.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'\\').count()];
        if name.first().is_none_or(u8::is_ascii_digit) {
            return self.expected("a metadata name such as `!dbg`");
        }
        self.advance(1 + name.len());
        Ok(if name.contains(&b'\\') { unescape(name).into() } else { name.into() })
    }

    /// Moves past a `(`, its partner and everything between, and gives what is between.
    pub fn skip_parentheses(&mut self) -> Parsed<&'a [u8]> {
        let start = self.pos;
        self.expect(b'(')?;
        let mut depth = 0usize;
        loop {
            match self.peek() {
                b')' if depth == 0 => {
                    let inside = self.since(start + 1);
                    self.advance(1);
                    return Ok(inside);
                }
                b')' => depth -= 1,
                b'(' => depth += 1,
                b'"' => {
                    self.string()?;
                    continue;
                }
                0 => return error_at(start, "this `(` is never closed"),
                _ => {}
            }
            self.advance(1);
        }
    }

    #[cold]
    fn expected_text<T>(&self, text: &[u8]) -> Parsed<T> {
        self.expected(&format!("`{}`", String::from_utf8_lossy(text)))
    }

    /// The error for finding something other than `what`.
    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        self.mismatch(what).map(|never| match never {})
    }

    #[inline(never)]
    fn mismatch(&self, what: &str) -> Parsed<std::convert::Infallible> {
        const LONGEST_QUOTE: usize = 40;
        let len = match self.rest() {
            [] => return error_at(self.source.trim_ascii_end().len(), format!("expected {what}, but the text ends")),
            [b'/', b'*', ..] => return error_at(self.pos, "this comment is never closed"),
            [b'"', ..] => return error_at(self.pos, format!("expected {what}, found a string")),
            [b'%' | b'@' | b'!' | b'#', ..] => 1 + self.word_at(1).len(),
            rest @ [0x80..=0xff, ..] => 1 + rest[1..].iter().take_while(|&&byte| byte & 0xc0 == 0x80).count(),
            _ => self.peek_word().len().max(1),
        };
        let found = String::from_utf8_lossy(&self.rest()[..len.min(LONGEST_QUOTE)]);
        error_at(self.pos, format!("expected {what}, found `{found}`"))
    }
}

/// The first place from `pos` that is no space or comment. A block comment that is never closed is not skipped.
#[inline(never)]
pub(super) fn skip_comments(source: &[u8], mut pos: usize) -> usize {
    loop {
        pos += match &source[pos..] {
            rest @ [b';', ..] => memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', rest @ ..] => match memmem::find(rest, b"*/") {
                Some(len) => len + 4,
                None => return pos,
            },
            [0..=b' ', ..] => 1,
            _ => return pos,
        };
    }
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
fn unescape(mut text: &[u8]) -> Vec<u8> {
    let hex = |digit: u8| char::from(digit).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, len) = match *text {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => hex(high).zip(hex(low)).map_or((b'\\', 1), |(high, low)| (high << 4 | low, 3)),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
}
