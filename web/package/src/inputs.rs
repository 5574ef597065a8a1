//! The inputs of a call, which the command line's driver reads as if they were files.

use std::cell::{OnceCell, RefCell};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use llathe_cli::driver::Diagnostic;
use llathe_cli::{Host, Stream};
use llathe_ir::SourcePos;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use tsify::Tsify;

use crate::failure::{ErrorKind, Failure};

/// The name of an input, and how many bytes it has.
#[derive(Deserialize, Tsify)]
pub(crate) struct InputName {
    name: String,
    length: usize,
}

pub(crate) struct Inputs {
    pub paths: Vec<PathBuf>,
    ranges: FxHashMap<PathBuf, Range<usize>>,
    /// All inputs, joined in order, which is what a [`SourcePos`] points into.
    bytes: Vec<u8>,
    /// Where each line starts, with its number within its own input.
    lines: OnceCell<Vec<(usize, usize)>>,
    /// What the driver wrote to standard error.
    messages: RefCell<Vec<u8>>,
}

impl Inputs {
    pub(crate) fn new(names: Vec<InputName>, bytes: Vec<u8>) -> Result<Self, Failure> {
        let (mut paths, mut ranges, mut start) = (Vec::new(), FxHashMap::default(), 0);
        for InputName { name, length } in names {
            if ranges.insert(PathBuf::from(&name), start..start + length).is_some() {
                return Err(Failure::new(ErrorKind::Usage, format!("two inputs have the name `{name}`")));
            }
            paths.push(name.into());
            start += length;
        }
        Ok(Self { paths, ranges, bytes, lines: OnceCell::new(), messages: RefCell::default() })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The line of a position within its input, from 1.
    pub(crate) fn line(&self, position: SourcePos) -> Option<usize> {
        let offset = position.offset()?;
        let lines = self.lines.get_or_init(|| {
            let starts = |Range { start, end }| {
                (start..end).filter(move |&at| at == start || self.bytes[at - 1] == b'\n').zip(1..)
            };
            self.paths.iter().flat_map(|path| starts(self.ranges[path].clone())).collect()
        });
        lines[..lines.partition_point(|line| line.0 <= offset)].last().map(|line| line.1)
    }

    /// What the driver has told the user since this was last called.
    pub(crate) fn take_messages(&self) -> String {
        String::from_utf8_lossy(&self.messages.take()).into_owned()
    }

    /// The failure for a fault in these inputs.
    pub(crate) fn failure(&self, diagnostic: &Diagnostic) -> Failure {
        let mut failure = Failure::new(ErrorKind::Input, diagnostic.message());
        self.take_messages();
        diagnostic.report(self);
        failure.0.rendered = Some(self.take_messages());
        failure.0.file = diagnostic.file().map(Into::into);
        failure.0.help = diagnostic.advice().map(Into::into);
        (failure.0.line, failure.0.column) = diagnostic.line_and_column().unzip();
        failure
    }
}

impl Host for Inputs {
    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        let range = self.ranges.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self.bytes[range.clone()].to_vec())
    }

    fn write_files(&self, _: &[(&Path, &[u8])]) -> Result<(), (usize, io::Error)> {
        Err((0, io::ErrorKind::Unsupported.into()))
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        self.read_file(Path::new("-"))
    }

    fn write_stream(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.messages.borrow_mut().extend(bytes);
        Ok(())
    }

    fn can_read_again(&self, _: &Path) -> bool {
        true
    }
}
