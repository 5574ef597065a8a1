//! Turns the input files into one verified module, and positions in that module back into places in the files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use llathe_ir::link::{self, LinkErrorKind};
use llathe_ir::{Executor, Module, SourcePos, text, verify};

use crate::diagnostic::Place;
use crate::{Diagnostic, Host};

/// How the lines start that a module keeps no position for.
pub(crate) const TRIPLE_LINE: &str = "target triple";
const LAYOUT_LINE: &str = "target datalayout";
const FLAGS_LINE: &str = "!llvm.module.flags";

/// How much of the text a command needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Everything,
    /// Neither the names of local values nor debug information.
    CodeOnly,
}

struct Source {
    path: PathBuf,
    len: usize,
    /// Kept only if it cannot be read again. It is as large as the module, and only errors need it.
    text: Option<Vec<u8>>,
}

/// The inputs of a module, in order.
pub struct Sources(Vec<Source>);

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn display_name(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

/// Reads, verifies and links the files.
pub fn load(
    paths: &[PathBuf],
    detail: Detail,
    host: &dyn Host,
    executor: &dyn Executor,
) -> Result<(Module, Sources), Diagnostic> {
    let (mut modules, mut sources) = (Vec::new(), Sources(Vec::new()));
    for path in paths {
        let (name, is_stream) = (display_name(path), is_standard_stream(path));
        let text = if is_stream { host.read_input() } else { host.read_file(path) };
        let text = text.map_err(|error| Diagnostic::failure(format!("cannot read `{name}`: {error}")))?;
        modules.push(read(&name, &text, detail, executor)?);
        let must_keep = is_stream || !host.can_read_again(path);
        sources.0.push(Source { path: path.clone(), len: text.len(), text: must_keep.then_some(text) });
    }
    let module = link::modules(modules).map_err(|error| {
        let line = match error.kind {
            LinkErrorKind::Triple => Some(TRIPLE_LINE),
            LinkErrorKind::DataLayout => Some(LAYOUT_LINE),
            LinkErrorKind::ModuleFlag => Some(FLAGS_LINE),
            _ => None,
        };
        let place = sources.place(error.pos, host).or_else(|| sources.line_starting(error.input, line?, host));
        Diagnostic::failure(&error).at(place).related("the other one is here", sources.place(error.earlier, host))
    })?;
    Ok((module, sources))
}

fn read(name: &str, text: &[u8], detail: Detail, executor: &dyn Executor) -> Result<Module, Diagnostic> {
    let place =
        |pos: SourcePos| Some(pos.offset().map_or_else(|| Place::file(name), |offset| Place::new(name, text, offset)));
    if text.starts_with(b"BC\xc0\xde") || text.starts_with(b"\xde\xc0\x17\x0b") {
        return Err(Diagnostic::failure("this is LLVM bitcode, and llathe reads IR as text")
            .at(place(SourcePos::NONE))
            .help("turn it into text with `llvm-dis`, or ask the front end for text, as with `clang -S -emit-llvm`"));
    } else if text.starts_with(b"\0asm") {
        return Err(Diagnostic::failure("this is WebAssembly, not LLVM IR")
            .at(place(SourcePos::NONE))
            .help("objects are linked by `wasm-ld`; llathe links the `.ll` files that they were made from"));
    }
    let discard = detail == Detail::CodeOnly;
    let options = text::ReadOptions { discard_names: discard, discard_debug_info: discard };
    let module = text::parse(text, &options, executor)
        .map_err(|error| Diagnostic::failure(&error.message).at(place(error.pos)))?;
    let Err(error) = verify::module(&module, executor) else { return Ok(module) };
    // Reading again with the names gives a message that speaks of values as the text does.
    let named =
        discard.then(|| text::parse(text, &text::ReadOptions { discard_names: false, ..options }, executor).ok());
    let error = named.flatten().and_then(|module| verify::module(&module, executor).err()).unwrap_or(error);
    Err(Diagnostic::failure(&error).at(place(error.pos)))
}

impl Sources {
    /// The place of a position in the linked module.
    pub(crate) fn place(&self, pos: SourcePos, host: &dyn Host) -> Option<Place> {
        let mut offset = pos.offset()?;
        for source in &self.0 {
            if offset < source.len {
                return Some(source.place(host, |_| Some(offset)));
            }
            offset -= source.len;
        }
        None
    }

    /// The first line of one input that starts with `prefix`, or else that input as a whole.
    pub(crate) fn line_starting(&self, input: usize, prefix: &str, host: &dyn Host) -> Option<Place> {
        let find = |text: &[u8]| {
            let mut starts = (0..text.len()).filter(|&offset| offset == 0 || text[offset - 1] == b'\n');
            starts.find(|&offset| text[offset..].starts_with(prefix.as_bytes()))
        };
        Some(self.0.get(input)?.place(host, find))
    }
}

impl Source {
    fn place(&self, host: &dyn Host, find: impl FnOnce(&[u8]) -> Option<usize>) -> Place {
        let name = display_name(&self.path);
        let again = || host.read_file(&self.path).ok().filter(|text| text.len() == self.len).map(Cow::Owned);
        let text = self.text.as_deref().map(Cow::Borrowed).or_else(again);
        text.and_then(|text| Some(Place::new(&name, &text, find(&text)?))).unwrap_or_else(|| Place::file(&name))
    }
}
