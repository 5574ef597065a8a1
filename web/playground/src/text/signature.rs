//! The functions that a module defines, with the types of the IR. Those of the Wasm would not tell a pointer from a number.

use super::lexer::{Kind, Language, Token, tokens};
use super::names;

#[derive(PartialEq)]
pub struct Signature {
    /// `@0` and so on if it has none.
    pub name: String,
    pub is_internal: bool,
    /// Whether it is not internal, and has a name.
    pub is_exported: bool,
    pub parameters: Vec<Parameter>,
}

#[derive(PartialEq)]
pub struct Parameter {
    pub ty: String,
    pub name: String,
    /// Whether it is `sret`.
    pub is_result: bool,
}

/// `ir` is a module as llathe prints it.
pub fn defined(ir: &str) -> Vec<Signature> {
    ir.lines().filter(|line| line.starts_with("define ")).filter_map(signature).collect()
}

pub fn exported(ir: &str) -> Vec<Signature> {
    defined(ir).into_iter().filter(|it| it.is_exported).collect()
}

fn nesting(token: &Token<'_>) -> i32 {
    match token.text {
        "(" | "<" | "{" | "[" => 1,
        ")" | ">" | "}" | "]" => -1,
        _ => 0,
    }
}

fn signature(line: &str) -> Option<Signature> {
    let all: Vec<_> = tokens(line, Language::Ir).collect();
    let at = all.iter().position(|token| token.kind == Kind::Global)?;
    if all.get(1)?.text == "available_externally" {
        return None;
    }
    let (mut parameters, mut depth, mut first) = (Vec::new(), 0, at + 2);
    for (index, token) in all.iter().enumerate().skip(first) {
        depth += nesting(token);
        if depth < 0 || (depth == 0 && token.text == ",") {
            parameters.extend(parameter(line, &all[first..index]));
            first = index + 1;
        }
        if depth < 0 {
            break;
        }
    }
    let (is_internal, is_unnamed) =
        (matches!(all[1].text, "internal" | "private"), all[at].text[1..].parse::<u32>().is_ok());
    let name = if is_unnamed { all[at].text.into() } else { names::unquoted(all[at].text) };
    Some(Signature { name, is_internal, is_exported: !is_internal && !is_unnamed, parameters })
}

fn parameter(line: &str, tokens: &[Token<'_>]) -> Option<Parameter> {
    let name = tokens.last().filter(|token| token.kind == Kind::Local)?;
    let mut depth = 0;
    let end = tokens.iter().find(|token| {
        depth += nesting(token);
        depth == 0
    })?;
    Some(Parameter {
        ty: line[tokens[0].start..end.range().end].into(),
        name: name.text.into(),
        is_result: tokens.iter().any(|token| token.text == "sret"),
    })
}
