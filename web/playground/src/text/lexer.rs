//! Splits one line into tokens, to colour and compare it. It accepts any text.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Ir,
    Wasm,
    /// C, Rust or Python, for the sources of the examples.
    Program,
}

/// `js/editor/highlighting.ts` has the same order.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Keyword,
    Type,
    Local,
    Global,
    Number,
    String,
    Metadata,
    Comment,
    Label,
    Word,
    Punctuation,
}

impl Kind {
    pub fn class(self) -> &'static str {
        [
            "t-keyword",
            "t-type",
            "t-local",
            "t-global",
            "t-number",
            "t-string",
            "t-metadata",
            "t-comment",
            "t-label",
            "t-word",
            "t-plain",
        ][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The number of an unnamed value, block, attribute group or metadata node. It changes when others come and go.
    pub fn number(&self) -> Option<u32> {
        match self.kind {
            Kind::Local | Kind::Metadata => self.text[1..].parse().ok(),
            Kind::Label => self.text.trim_end_matches(':').parse().ok(),
            _ => None,
        }
    }
}

const IR_TYPES: [&str; 12] = [
    "void",
    "ptr",
    "half",
    "bfloat",
    "float",
    "double",
    "fp128",
    "x86_fp80",
    "ppc_fp128",
    "label",
    "metadata",
    "token",
];
const IR_CONSTANTS: [&str; 7] = ["true", "false", "null", "none", "undef", "poison", "zeroinitializer"];
const PROGRAM_KEYWORDS: &str = " as break case const continue def default else extern fn for from if impl import in let match mut pub \
    raise return static struct switch typedef use while ";
const PROGRAM_TYPES: &str = " char double float int long unsigned void u8 i32 u32 i64 u64 usize f32 f64 ";

pub fn tokens(line: &str, language: Language) -> impl Iterator<Item = Token<'_>> {
    let mut start = 0;
    // In IR, the first bare word of a line is its opcode or what it defines.
    let mut wants_opcode = true;
    std::iter::from_fn(move || {
        let rest = line[start..].trim_ascii_start();
        let first = rest.chars().next()?;
        let (mut kind, length) = match language {
            Language::Ir => ir_token(rest, first),
            Language::Wasm => wasm_token(rest, first),
            Language::Program => program_token(rest, first),
        };
        let text = &rest[..length];
        if language == Language::Ir && kind == Kind::Word && wants_opcode {
            (kind, wants_opcode) = (Kind::Keyword, matches!(text, "tail" | "musttail" | "notail"));
        }
        start = line.len() - rest.len() + length;
        Some(Token { kind, start: start - length, text })
    })
}

fn length_while(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !belongs(byte)).unwrap_or(text.len())
}

/// Of the quoted text at the start. IR never escapes a quote with a backslash; the other languages do.
fn quoted_length(text: &str, has_escapes: bool) -> usize {
    let mut is_escaped = false;
    let ends = |byte| {
        !std::mem::replace(&mut is_escaped, false) && {
            is_escaped = has_escapes && byte == b'\\';
            byte == b'"'
        }
    };
    text.bytes().skip(1).position(ends).map_or(text.len(), |at| at + 2)
}

fn ir_token(rest: &str, first: char) -> (Kind, usize) {
    let name_length = |text: &str| match text.starts_with('"') {
        true => quoted_length(text, false),
        false => length_while(text, |byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte)),
    };
    let kind = match first {
        ';' => return (Kind::Comment, rest.len()),
        '%' => Kind::Local,
        '@' | '$' => Kind::Global,
        '!' | '#' => Kind::Metadata,
        'c' if rest[1..].starts_with('"') => Kind::String,
        _ => {
            let length = name_length(rest);
            let word = &rest[..length];
            let is_integer_type = word.strip_prefix('i').is_some_and(|width| width.parse::<u32>().is_ok());
            return match first {
                _ if length == 0 => (Kind::Punctuation, first.len_utf8()),
                _ if rest[length..].starts_with(':') => (Kind::Label, length + 1),
                '"' => (Kind::String, length),
                '0'..='9' | '-' => {
                    (Kind::Number, length_while(rest, |it| it.is_ascii_alphanumeric() || b"-+._$".contains(&it)))
                }
                _ if is_integer_type || IR_TYPES.contains(&word) => (Kind::Type, length),
                _ if IR_CONSTANTS.contains(&word) => (Kind::Number, length),
                _ => (Kind::Word, length),
            };
        }
    };
    (kind, 1 + name_length(&rest[1..]))
}

fn wasm_token(rest: &str, first: char) -> (Kind, usize) {
    let length = length_while(rest, |byte| !b" \t()\";".contains(&byte));
    match first {
        _ if rest.starts_with(";;") => (Kind::Comment, rest.len()),
        _ if rest.starts_with("(;") => (Kind::Comment, rest.find(";)").map_or(rest.len(), |at| at + 2)),
        '"' => (Kind::String, quoted_length(rest, true)),
        _ if length == 0 => (Kind::Punctuation, 1),
        '$' => (Kind::Global, length),
        '0'..='9' | '-' => (Kind::Number, length),
        _ if ["i32", "i64", "f32", "f64", "v128", "funcref", "externref"].contains(&&rest[..length]) => {
            (Kind::Type, length)
        }
        _ if rest[..length].contains('=') => (Kind::Word, length),
        _ => (Kind::Keyword, length),
    }
}

fn program_token(rest: &str, first: char) -> (Kind, usize) {
    let length = length_while(rest, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_in = |list: &str| list.split_ascii_whitespace().any(|word| word == &rest[..length]);
    match first {
        _ if rest.starts_with("//") || rest.starts_with("# ") => (Kind::Comment, rest.len()),
        '#' | '@' => (Kind::Metadata, rest.len()),
        '"' => (Kind::String, quoted_length(rest, true)),
        '0'..='9' => (Kind::Number, length),
        _ if is_in(PROGRAM_KEYWORDS) => (Kind::Keyword, length),
        _ if is_in(PROGRAM_TYPES) => (Kind::Type, length),
        _ => (Kind::Punctuation, length.max(first.len_utf8())),
    }
}

/// The start, end and kind of each token, in UTF-16 units, for the editor.
pub fn spans(line: &str, language: Language) -> Vec<u32> {
    let (mut bytes, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += line[std::mem::replace(&mut bytes, to)..to].encode_utf16().count() as u32;
        units
    };
    tokens(line, language)
        .flat_map(|token| [advance(token.start), advance(token.range().end), token.kind as u32])
        .collect()
}
