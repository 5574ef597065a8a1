//! The tokens of an argument or a definition.

use super::EntryError;
use super::layout::scalar_type;

pub(super) type Read<T> = Result<T, EntryError>;

const PUNCTUATION: [char; 8] = [',', '[', ']', '{', '}', '<', '>', '='];

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// What the text is, for messages.
    place: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(place: &'a str, text: &'a str) -> Self {
        Self { place, rest: text.trim_start() }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn finish(&self) -> Read<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end")) }
    }

    pub fn skip_punctuation(&mut self) {
        self.rest = self.rest.trim_start_matches(|it: char| it.is_whitespace() || PUNCTUATION.contains(&it));
    }

    /// All up to the next space or punctuation outside quotes.
    pub fn peek(&self) -> &'a str {
        let mut is_quoted = false;
        let end = self.rest.find(|it: char| {
            is_quoted ^= it == '"';
            !is_quoted && (it.is_whitespace() || PUNCTUATION.contains(&it))
        });
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.eat(word);
        word
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.peek() == word && self.eat(word)
    }

    /// Takes a word if `read` makes something of it.
    pub fn word_as<T>(&mut self, wanted: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Read<T> {
        let value = read(self.peek()).ok_or_else(|| self.expected(wanted))?;
        self.word();
        Ok(value)
    }

    /// Whether an array, a struct or quoted text follows. Other text, such as JSON, has no type in these places.
    pub fn is_at_memory(mut self) -> bool {
        let mut is_in_struct = false;
        while self.eat("{") || self.eat("<{") {
            is_in_struct = true;
        }
        let word = self.word();
        word.starts_with("c\"") || scalar_type(word).is_some() && (is_in_struct || self.eat("["))
    }

    pub fn error(&self, message: &str) -> EntryError {
        EntryError::Syntax(format!("in {}: {message}", self.place))
    }

    pub fn expected(&self, wanted: &str) -> EntryError {
        let end = self.rest.floor_char_boundary(24);
        let more = if end < self.rest.len() { "..." } else { "" };
        let found = if end == 0 { "the end".into() } else { format!("`{}{more}`", &self.rest[..end]) };
        self.error(&format!("expected {wanted} at {found}"))
    }
}

/// The bytes between quotes, in which `\0A` and `\\` each stand for one.
pub(super) fn unquoted(word: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (word.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    loop {
        let digit = |digit: &u8| char::from(*digit).to_digit(16);
        let (byte, after) = match rest {
            [] => return Some(bytes),
            [b'\\', b'\\', after @ ..] => (b'\\', after),
            [b'\\', high, low, after @ ..] => ((digit(high)? << 4 | digit(low)?) as u8, after),
            [b'\\' | b'"', ..] => return None,
            [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}
