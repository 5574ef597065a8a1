//! Writes a source map (ECMA-426). For WebAssembly it has one line, whose columns are offsets in the module.

use std::fmt::Write;

use llathe_ir::{Context, Md, MdOperand, Sort, Symbol};
use rustc_hash::FxHashMap;
use wasm_encoder::{Encode, Section};

use super::Lowered;
use super::sections::{Marks, custom_section};

/// The name of the last section, which carries the map until it is split off.
const CARRIER: &str = "llathe.source_map";

/// Takes the source map out of a module that was compiled with [`Options::source_map`](crate::Options::source_map).
/// The module keeps the URL at which debuggers look for it.
pub fn split_source_map(wasm: &mut Vec<u8>) -> Option<String> {
    // JSON has no zero byte, and the name ends with one.
    let name = [CARRIER.as_bytes(), &[0]].concat();
    let start = wasm.iter().rposition(|&byte| byte == 0)? + 1;
    let header = wasm[..start].strip_suffix(&*name)?.len().checked_sub(1)?;
    let mut size = Vec::new();
    (wasm.len() - header).encode(&mut size);
    let map = String::from_utf8(wasm[start..].into()).ok()?;
    wasm.truncate(header.checked_sub(1 + size.len())?);
    Some(map)
}

struct SourceFile {
    path: String,
    text: Option<String>,
}

impl SourceFile {
    fn new(cx: &Context, file: Md) -> Self {
        let field = |name| match cx.md_field(file, cx.symbol(name))? {
            MdOperand::String(text) => Some(cx.text(text).into_owned()),
            _ => None,
        };
        let name = field("filename").unwrap_or_default();
        let is_absolute = name.starts_with(['/', '\\']) || name.get(1..2) == Some(":");
        let folder = field("directory").filter(|folder| !is_absolute && !matches!(&**folder, "" | "."));
        let path = folder.map_or_else(|| name.clone(), |folder| format!("{}/{name}", folder.trim_end_matches('/')));
        Self { path, text: field("source").filter(|text| !text.is_empty()) }
    }
}

/// A position in the program's source. Lines and columns count from 1, and a column of 0 is unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
struct SourceLocation {
    /// A `DIFile`.
    file: Md,
    line: u32,
    column: u16,
}

impl SourceLocation {
    /// Line 0 stands for code that belongs to no line.
    fn new(cx: &Context, location: Md) -> Option<Self> {
        let location = cx.md_location(location).filter(|location| location.line != 0)?;
        let file = cx.md_field(location.scope, Symbol::FILE)?.as_node()?;
        Some(Self { file, line: location.line, column: location.column })
    }
}

/// The map's `sources`, numbered by first use.
#[derive(Default)]
struct Sources {
    files: Vec<SourceFile>,
    by_node: FxHashMap<Md, i64>,
    by_path: FxHashMap<String, i64>,
}

impl Sources {
    fn number(&mut self, cx: &Context, file: Md) -> i64 {
        *self.by_node.entry(file).or_insert_with(|| {
            let file = SourceFile::new(cx, file);
            *self.by_path.entry(file.path.clone()).or_insert_with(|| {
                self.files.push(file);
                self.files.len() as i64 - 1
            })
        })
    }
}

/// A list in the encoding of `mappings`, where each field is relative to the one before it in its column.
#[derive(Default)]
struct Segments {
    text: String,
    previous: [i64; 4],
}

impl Segments {
    fn push(&mut self, fields: &[i64]) {
        self.text.extend((!self.text.is_empty()).then_some(','));
        for (&field, previous) in fields.iter().zip(&mut self.previous) {
            write_quantity(&mut self.text, field - std::mem::replace(previous, field));
        }
    }
}

/// An offset in the module, and the `DILocation` of the code from there on.
type Run = (usize, Option<Md>);

/// Appends the section with the URL, and the one that carries the map.
pub(super) fn append(cx: &Context, lowered: &Lowered, url: &str, bodies: &[u32], marks: &[Marks], out: &mut Vec<u8>) {
    // A function starts with no location, so that it does not go on with that of the one before it.
    let mut runs: Vec<Run> = bodies.iter().map(|&start| (start as usize, None)).collect();
    for marks in marks {
        let locations = lowered.symbol(marks.id).debug().into_iter().flat_map(|info| &info.locations);
        for (run, location) in marks.runs.windows(2).zip(locations).filter(|(run, _)| run[0] < run[1]) {
            runs.push(((marks.start + run[0]) as usize, *location));
        }
    }
    runs.sort_on(|&(offset, _)| offset);
    let runs: Vec<Run> = runs.chunk_by(|a, b| a.0 == b.0).map(|rivals| rivals[rivals.len() - 1]).collect();
    let mut contents = Vec::new();
    url.encode(&mut contents);
    custom_section("sourceMappingURL", &contents).append_to(out);
    custom_section(&format!("{CARRIER}\0"), json(cx, &runs).as_bytes()).append_to(out);
}

fn mappings(cx: &Context, runs: &[Run], sources: &mut Sources) -> String {
    let (mut mappings, mut current) = (Segments::default(), None);
    for &(offset, location) in runs {
        match location.and_then(|it| SourceLocation::new(cx, it)) {
            location if std::mem::replace(&mut current, location) == location => {}
            Some(SourceLocation { file, line, column }) => {
                let column = column.saturating_sub(1).into();
                mappings.push(&[offset as i64, sources.number(cx, file), i64::from(line) - 1, column]);
            }
            None => mappings.push(&[offset as i64]),
        }
    }
    mappings.text
}

/// The field that tells through which calls code was inlined, or nothing if none was. `docs/wasm-features.md` has its format.
fn inlining(cx: &Context, runs: &[Run], sources: &mut Sources) -> String {
    let caller = |location: Md| cx.md_location(location)?.inlined_at;
    let (mut calls, mut code, mut numbers) = (Segments::default(), Segments::default(), FxHashMap::default());
    let (mut count, mut current) = (0, 0);
    for &(offset, location) in runs {
        // From the innermost call up to the first that has a number. Marking each ends a cycle too.
        let (mut new, mut next) = (Vec::new(), location.and_then(caller));
        while let Some(call) = next.filter(|call| !numbers.contains_key(call)) {
            numbers.insert(call, 0);
            new.push(call);
            next = caller(call);
        }
        let mut number = next.map_or(0, |call| numbers[&call]);
        for call in new.into_iter().rev() {
            if let Some(SourceLocation { file, line, .. }) = SourceLocation::new(cx, call) {
                calls.push(&[sources.number(cx, file), i64::from(line) - 1, number]);
                count += 1;
                number = count;
            }
            numbers.insert(call, number);
        }
        if std::mem::replace(&mut current, number) != number {
            code.push(&[offset as i64, number]);
        }
    }
    match count {
        0 => String::new(),
        _ => format!(r#","x_llathe_inlining":{{"calls":"{}","code":"{}"}}"#, calls.text, code.text),
    }
}

fn json(cx: &Context, runs: &[Run]) -> String {
    let mut sources = Sources::default();
    let (mappings, inlining) = (mappings(cx, runs, &mut sources), inlining(cx, runs, &mut sources));
    let files = sources.files;
    let list = |item: fn(&SourceFile) -> Option<&String>| {
        files
            .iter()
            .map(|file| item(file).map_or_else(|| "null".into(), |text| quoted(text)))
            .collect::<Vec<_>>()
            .join(",")
    };
    let (paths, texts) = (list(|file| Some(&file.path)), list(|file| file.text.as_ref()));
    format!(
        r#"{{"version":3,"sources":[{paths}],"sourcesContent":[{texts}],"names":[],"mappings":"{mappings}"{inlining}}}"#
    )
}

/// The sign, then five bits to a digit of base 64 from the lowest up; the sixth bit says that more follow.
fn write_quantity(out: &mut String, number: i64) {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut rest = number.unsigned_abs() << 1 | u64::from(number < 0);
    while rest >= 32 {
        out.push(DIGITS[32 + rest as usize % 32].into());
        rest /= 32;
    }
    out.push(DIGITS[rest as usize].into());
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | ..' ' => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out + "\""
}
