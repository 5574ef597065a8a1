//! Writes a source map (ECMA-426). For WebAssembly it has one line, whose columns are offsets in the module.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::{Arc, OnceLock};

use llathe_ir::{Context, Md, MdOperand, Sort};
use rustc_hash::FxHashMap;
use walrus::{CodeTransform, IdsToIndices};
use wasm_encoder::{Encode, Section};

use super::Lowered;
use super::sections::custom_section;
use crate::code::SourceLocation;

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

pub(crate) struct SourceFile {
    path: String,
    text: Option<String>,
}

impl SourceFile {
    pub fn new(cx: &Context, file: Md) -> Self {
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

/// Where walrus has put each instruction that it read, and each function.
#[derive(Debug, Default)]
struct Moves {
    instructions: Vec<(u32, usize)>,
    functions: Vec<usize>,
}

/// The section with the map's URL. Only a section is told where the code went.
#[derive(Debug)]
struct UrlSection {
    contents: Vec<u8>,
    moves: Arc<OnceLock<Moves>>,
}

impl walrus::CustomSection for UrlSection {
    fn name(&self) -> &str {
        "sourceMappingURL"
    }

    fn data(&self, _: &IdsToIndices) -> Cow<'_, [u8]> {
        Cow::Borrowed(&self.contents)
    }

    fn apply_code_transform(&mut self, transform: &CodeTransform) {
        self.moves.get_or_init(|| Moves {
            instructions: transform.instruction_map.iter().map(|(from, to)| (from.data(), *to)).collect(),
            functions: transform.function_ranges.iter().map(|(_, range)| range.start).collect(),
        });
    }
}

/// The bytes of `module` with `first` as its first section, and with its source map if there is a URL for one.
/// `marks` has the offset of each source location in the bytes that the module was read from.
pub(super) fn emit(
    mut module: walrus::Module,
    first: &[u8],
    lowered: &Lowered,
    marks: &[(u32, SourceLocation)],
    url: Option<&str>,
) -> Vec<u8> {
    const HEADER: usize = 8;
    let moves = Arc::new(OnceLock::new());
    if let Some(url) = url {
        let mut contents = Vec::new();
        url.encode(&mut contents);
        module.customs.add(UrlSection { contents, moves: moves.clone() });
    }
    let mut bytes = module.emit_wasm();
    if !first.is_empty() {
        bytes = [&bytes[..HEADER], first, &bytes[HEADER..]].concat();
    }
    if let Some(Moves { instructions, functions }) = moves.get() {
        // A function starts with no location, so that it does not go on with that of the one before it.
        let mut segments: Vec<(usize, Option<SourceLocation>)> =
            functions.iter().map(|&at| (at + first.len(), None)).collect();
        for &(from, location) in marks {
            let found = instructions.binary_search_by_key(&from, |&(from, _)| from);
            segments.extend(found.map(|index| (instructions[index].1 + first.len(), Some(location))));
        }
        segments.sort_on(|&(offset, _)| offset);
        custom_section(&format!("{CARRIER}\0"), json(lowered, &segments).as_bytes()).append_to(&mut bytes);
    }
    bytes
}

fn json(lowered: &Lowered, segments: &[(usize, Option<SourceLocation>)]) -> String {
    let (mut files, mut numbers) = (Vec::new(), FxHashMap::default());
    let (mut mappings, mut previous, mut current) = (String::new(), [0; 4], None);
    for (index, &(offset, location)) in segments.iter().enumerate() {
        let is_overruled = segments.get(index + 1).is_some_and(|next| next.0 == offset);
        if is_overruled || std::mem::replace(&mut current, location) == location {
            continue;
        }
        let mut fields = vec![offset as i64];
        if let Some(SourceLocation { file, line, column }) = location {
            let file = &lowered.files[&file];
            let number = *numbers.entry(&*file.path).or_insert_with(|| {
                files.push(file);
                files.len() as i64 - 1
            });
            fields.extend([number, i64::from(line) - 1, column.saturating_sub(1).into()]);
        }
        mappings.extend((!mappings.is_empty()).then_some(','));
        for (field, previous) in fields.into_iter().zip(&mut previous) {
            write_quantity(&mut mappings, field - std::mem::replace(previous, field));
        }
    }
    let list = |item: fn(&SourceFile) -> Option<&String>| {
        files
            .iter()
            .map(|file| item(file).map_or_else(|| "null".into(), |text| quoted(text)))
            .collect::<Vec<_>>()
            .join(",")
    };
    let (paths, texts) = (list(|file| Some(&file.path)), list(|file| file.text.as_ref()));
    format!(r#"{{"version":3,"sources":[{paths}],"sourcesContent":[{texts}],"names":[],"mappings":"{mappings}"}}"#)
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
