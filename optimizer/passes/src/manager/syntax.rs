//! LLVM's pipeline syntax: `name<parameters>(nested, …), …`.

use super::PipelineError;
use crate::presets::Preset;

/// Adaptors nest no deeper than this, which bounds the recursion here.
const MAX_DEPTH: usize = 32;

/// A pass, or an adaptor with what is inside it.
pub(super) struct Element<'t> {
    pub name: &'t str,
    pub parameters: &'t str,
    pub nested: Option<Vec<Element<'t>>>,
}

impl Element<'_> {
    /// The name with its parameters.
    pub(super) fn spelling(&self) -> String {
        if self.parameters.is_empty() { self.name.to_owned() } else { format!("{}<{}>", self.name, self.parameters) }
    }
}

/// Whether pipeline text can name a pass so.
pub(super) fn is_pass_name(name: &str) -> bool {
    const RESERVED: &[&str] =
        &["module", "cgscc", "devirt", "function", "loop", "loop-mssa", "require", "invalidate", "all"];
    let is_free = |name: &str| !RESERVED.contains(&name) && Preset::named(name).is_none();
    parse(name).is_ok_and(|elements| matches!(&elements[..], [only] if only.spelling() == name && is_free(only.name)))
}

pub(super) fn parse(text: &str) -> Result<Vec<Element<'_>>, PipelineError> {
    let mut reader = Reader { text, rest: text };
    let elements = reader.list(0)?;
    if reader.rest.trim().is_empty() { Ok(elements) } else { Err(reader.expected("`,`")) }
}

struct Reader<'t> {
    text: &'t str,
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element<'t>>, PipelineError> {
        if depth > MAX_DEPTH {
            return Err(self.expected("fewer nested adaptors"));
        }
        let mut elements = Vec::new();
        if !matches!(self.rest.trim_start().chars().next(), None | Some(')')) {
            elements.push(self.element(depth)?);
            while self.eat(',') {
                elements.push(self.element(depth)?);
            }
        }
        Ok(elements)
    }

    fn element(&mut self, depth: usize) -> Result<Element<'t>, PipelineError> {
        self.rest = self.rest.trim_start();
        let name =
            self.take(self.rest.find(|c: char| c.is_whitespace() || ",()<>".contains(c)).unwrap_or(self.rest.len()));
        if name.is_empty() {
            return Err(self.expected("the name of a pass"));
        }
        let parameters = if self.eat('<') { self.parameters()? } else { "" };
        let nested = self.eat('(').then(|| self.list(depth + 1)).transpose()?;
        if nested.is_some() && !self.eat(')') {
            return Err(self.expected("`)`"));
        }
        Ok(Element { name, parameters, nested })
    }

    /// Reads up to the `>` that closes the `<` just read.
    fn parameters(&mut self) -> Result<&'t str, PipelineError> {
        let mut open = 1;
        let closes = |c: char| {
            open += i32::from(c == '<') - i32::from(c == '>');
            open == 0
        };
        let parameters = self.take(self.rest.find(closes).unwrap_or(self.rest.len()));
        if self.eat('>') { Ok(parameters) } else { Err(self.expected("`>`")) }
    }

    fn take(&mut self, len: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    fn eat(&mut self, punctuation: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(punctuation).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, expected: &'static str) -> PipelineError {
        PipelineError::Syntax { column: self.text[..self.text.len() - self.rest.len()].chars().count() + 1, expected }
    }
}
