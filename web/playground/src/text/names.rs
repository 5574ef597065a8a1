//! Names of functions, as people read them.

use cpp_demangle::{DemangleOptions, Symbol};
use wasm_bindgen::prelude::*;

use crate::bridge::loading;

/// Demangles Rust's, C++'s and Numba's names. Control characters are replaced, as XML has no way to write them.
#[wasm_bindgen(js_name = readableName)]
pub fn readable(name: &str) -> String {
    if is_number(name) {
        return format!("@{name}");
    }
    printable(loading::has_views().then(|| demangled(name)).flatten().as_deref().unwrap_or(name))
}

#[inline(never)]
fn demangled(name: &str) -> Option<String> {
    rust(name).or_else(|| numba(name)).or_else(|| itanium(name))
}

/// Whether it stands for an unnamed function.
pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_digit())
}

pub fn printable(text: &str) -> String {
    text.chars()
        .map(|it| if it.is_control() || matches!(it, '\u{FFFE}' | '\u{FFFF}') { '\u{FFFD}' } else { it })
        .collect()
}

fn rust(name: &str) -> Option<String> {
    rustc_demangle::try_demangle(name).ok().map(|demangled| format!("{demangled:#}"))
}

fn itanium(name: &str) -> Option<String> {
    // Without the prefix a name would be read as a type, and `f` be shown as `float`.
    let symbol = Symbol::new(name).ok().filter(|_| name.starts_with("_Z"))?;
    symbol.demangle(&DemangleOptions::new().no_return_type()).ok()
}

/// Numba follows the path with a version tag, and then with a tag of a hundred letters that encodes its flags.
fn numba(name: &str) -> Option<String> {
    let (mut rest, mut path) = (name.strip_prefix("_ZN")?, Vec::new());
    while let Some(digits) = rest.find(|it: char| !it.is_ascii_digit()).filter(|&digits| digits > 0) {
        let (part, after) = rest[digits..].split_at_checked(rest[..digits].parse().ok()?)?;
        path.push(part);
        rest = after;
    }
    let tag = rest.strip_prefix('B')?.trim_start_matches(|it: char| it.is_ascii_digit());
    tag.strip_prefix('v')?.starts_with(|it: char| it.is_ascii_digit()).then(|| path.join("."))
}

/// The name that a token such as `@"a\22b"` spells.
pub fn unquoted(token: &str) -> String {
    let (mut rest, mut bytes) = (token[1..].trim_matches('"').as_bytes(), Vec::new());
    while let [first, after @ ..] = rest {
        let escaped = after.get(..2).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        let (byte, skipped) = match (first, escaped) {
            (b'\\', Some(byte)) => (byte, 2),
            (b'\\', None) if after.first() == Some(&b'\\') => (b'\\', 1),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[skipped..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
