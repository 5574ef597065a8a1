//! Turns sources into one verified module, and positions in that module back into places in the sources.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io;

use llathe_ir::link::{self, LinkErrorKind};
use llathe_ir::{Executor, Module, SourcePos, bitcode, text, verify};

use crate::Error;
use crate::excerpt::Excerpt;
use crate::lowering::Reach;

/// How the lines start that a module keeps no position for.
pub(crate) const TRIPLE_LINE: &str = "target triple";
const LAYOUT_LINE: &str = "target datalayout";
const FLAGS_LINE: &str = "!llvm.module.flags";

/// LLVM IR as text or bitcode, which its first bytes tell apart, with a name for error messages.
pub struct Source<'a> {
    name: String,
    content: Content<'a>,
}

enum Content<'a> {
    Held(Box<dyn AsRef<[u8]> + 'a>),
    /// The text is as large as the module and only errors need it again, so it is not kept.
    File(Box<dyn Fn() -> io::Result<Vec<u8>> + 'a>),
    Stream(Box<dyn Fn() -> io::Result<Vec<u8>> + 'a>),
}

impl<'a> Source<'a> {
    /// Text that is in memory. It need not be UTF-8.
    pub fn text(name: impl Into<String>, text: impl AsRef<[u8]> + 'a) -> Self {
        Self::bytes(name, text)
    }

    /// The content of a `.bc` or `.ll` file that is in memory.
    pub fn bytes(name: impl Into<String>, bytes: impl AsRef<[u8]> + 'a) -> Self {
        Self { name: name.into(), content: Content::Held(Box::new(bytes)) }
    }

    /// What `read` gives when its turn comes, and again if an error has to quote it.
    pub fn file(name: impl Into<String>, read: impl Fn() -> io::Result<Vec<u8>> + 'a) -> Self {
        Self { name: name.into(), content: Content::File(Box::new(read)) }
    }

    /// What `read` gives only once, as from a pipe.
    pub fn stream(name: impl Into<String>, read: impl Fn() -> io::Result<Vec<u8>> + 'a) -> Self {
        Self { name: name.into(), content: Content::Stream(Box::new(read)) }
    }

    /// The name and the bytes, which are held from now on so that they are not read twice.
    pub(crate) fn peek(&mut self) -> Option<(&str, &[u8])> {
        if let Content::File(read) | Content::Stream(read) = &self.content {
            self.content = Content::Held(Box::new(read().ok()?));
        }
        let Content::Held(bytes) = &self.content else { return None };
        Some((&self.name, (**bytes).as_ref()))
    }

    fn content(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Held(text) => Ok(Cow::Borrowed((**text).as_ref())),
            Content::File(read) | Content::Stream(read) => read().map(Cow::Owned),
        }
    }
}

/// How much of the text a task needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Everything,
    /// Everything, even if it is not valid.
    Unverified,
    /// Not the names of local values.
    WithoutNames,
    /// Neither the names of local values nor debug information.
    CodeOnly,
}

/// The sources of one module. A [`SourcePos`] is an offset in their texts, joined in order.
pub(crate) struct Sources<'a> {
    sources: Vec<Source<'a>>,
    /// What is needed of them, if the rest may be left unread.
    pub reach: Option<Reach>,
    /// The length of each that has been read.
    lengths: Vec<usize>,
    /// Where each line starts, with its number within its own source.
    lines: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(sources: impl IntoIterator<Item = Source<'a>>) -> Self {
        Self { sources: sources.into_iter().collect(), reach: None, lengths: Vec::new(), lines: OnceCell::new() }
    }

    /// Reads, verifies and links them.
    pub(crate) fn load(&mut self, detail: Detail, executor: &dyn Executor) -> Result<Module, Error> {
        if self.sources.is_empty() {
            return Err(Error::usage("there is no input"));
        }
        // Among several, even a local that nothing reaches decides which name another of its name gets.
        let reach = self.reach.as_ref().filter(|_| self.sources.len() == 1);
        let mut modules = Vec::new();
        for source in &mut self.sources {
            let name = &source.name;
            let text = source.content().map_err(|error| Error::input(format!("cannot read `{name}`: {error}")))?;
            modules.push(read(name, &text, detail, reach, executor)?);
            self.lengths.push(text.len());
            if matches!(source.content, Content::Stream(_)) {
                source.content = Content::Held(Box::new(text.into_owned()));
            }
        }
        link::modules(modules).map_err(|error| {
            let line = match error.kind {
                LinkErrorKind::Triple => Some(TRIPLE_LINE),
                LinkErrorKind::DataLayout => Some(LAYOUT_LINE),
                LinkErrorKind::ModuleFlag => Some(FLAGS_LINE),
                _ => None,
            };
            let excerpt = self.excerpt(error.pos).or_else(|| self.line_starting(error.input, line?));
            Error::input(&error).at(excerpt).related("the other one is here", self.excerpt(error.earlier))
        })
    }

    /// The text around a position in the linked module.
    pub(crate) fn excerpt(&self, pos: SourcePos) -> Option<Excerpt> {
        let mut offset = pos.offset()?;
        for (index, length) in self.lengths.iter().enumerate() {
            match offset.checked_sub(*length) {
                Some(rest) => offset = rest,
                None => return self.quote(index, &|_| Some(offset)),
            }
        }
        None
    }

    /// The first line of one source that starts with `prefix`, or else that source as a whole.
    pub(crate) fn line_starting(&self, index: usize, prefix: &str) -> Option<Excerpt> {
        self.quote(index, &|text| line_starts(text).find(|&offset| text[offset..].starts_with(prefix.as_bytes())))
    }

    /// The line of a position within its source, from 1.
    pub(crate) fn line(&self, pos: SourcePos) -> Option<usize> {
        let offset = pos.offset()?;
        let lines = self.lines.get_or_init(|| {
            let (mut lines, mut start) = (Vec::new(), 0);
            for (index, length) in self.lengths.iter().enumerate() {
                match self.text(index) {
                    Some(text) => lines.extend(line_starts(&text).map(|offset| start + offset).zip(1..)),
                    None => lines.push((start, 0)),
                }
                start += length;
            }
            lines
        });
        lines[..lines.partition_point(|line| line.0 <= offset)].last().map(|line| line.1).filter(|&line| line > 0)
    }

    /// The text of a source, unless it is bitcode or has changed since it was read.
    fn text(&self, index: usize) -> Option<Cow<'_, [u8]>> {
        self.sources[index]
            .content()
            .ok()
            .filter(|text| text.len() == self.lengths[index] && !bitcode::is_bitcode(text))
    }

    fn quote(&self, index: usize, find: &dyn Fn(&[u8]) -> Option<usize>) -> Option<Excerpt> {
        let name = &self.sources.get(index)?.name;
        let found = self.text(index).and_then(|text| Some(Excerpt::new(name, &text, find(&text)?)));
        Some(found.unwrap_or_else(|| Excerpt::file(name)))
    }
}

fn line_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&offset| offset == 0 || text[offset - 1] == b'\n')
}

/// The place of a byte. Bitcode has no line to show.
fn excerpt_at(name: &str, bytes: &[u8], offset: Option<usize>) -> Excerpt {
    offset
        .filter(|_| !bitcode::is_bitcode(bytes))
        .map_or_else(|| Excerpt::file(name), |at| Excerpt::new(name, bytes, at))
}

fn read(
    name: &str,
    bytes: &[u8],
    detail: Detail,
    reach: Option<&Reach>,
    executor: &dyn Executor,
) -> Result<Module, Error> {
    let excerpt = |pos: SourcePos| Some(excerpt_at(name, bytes, pos.offset()));
    if bytes.starts_with(b"\0asm") {
        let help = "objects are linked by `wasm-ld`; llathe links the `.ll` or `.bc` files that they were made from";
        return Err(Error::input("this is WebAssembly, not LLVM IR").at(excerpt(SourcePos::NONE)).with_help(help));
    }
    let parse = |options: text::ReadOptions| match reach {
        _ if !bitcode::is_bitcode(bytes) => text::parse(bytes, &options, executor),
        Some(reach) => reach.read(bitcode::LazyModule::open(bytes, &options)?, executor),
        None => bitcode::parse(bytes, &options, executor),
    };
    let discard = matches!(detail, Detail::WithoutNames | Detail::CodeOnly);
    let options = text::ReadOptions { discard_names: discard, discard_debug_info: detail == Detail::CodeOnly };
    let module = parse(options).map_err(|error| Error::input(&error.message).at(excerpt(error.pos)))?;
    if detail == Detail::Unverified {
        return Ok(module);
    }
    let Err(error) = verify::module(&module, executor) else { return Ok(module) };
    // Reading again with the names gives a message that speaks of values as the source does.
    let named = discard.then(|| parse(text::ReadOptions { discard_names: false, ..options }).ok());
    let error = named.flatten().and_then(|module| verify::module(&module, executor).err()).unwrap_or(error);
    Err(Error::input(&error).at(excerpt(error.pos)))
}
