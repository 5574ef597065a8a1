//! Holds what a command writes until all else has succeeded, so that a failure changes no file.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use llathe_driver::Error;
use llathe_libc::Stream;

use super::reports::show;
use crate::System;

/// Further pictures are only named, as a module may have thousands of functions.
const MAX_WINDOWS: usize = 8;

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// The input after the passes, which alone may take that input's place.
    Ir,
    /// What a pass has drawn. A later run of that pass draws over it.
    Graph,
    /// The same, to be shown once it is saved.
    Picture,
    Other,
}

struct Output {
    path: PathBuf,
    bytes: Vec<u8>,
    content: Content,
}

pub(super) struct Outputs<'a> {
    pub system: &'a dyn System,
    inputs: Vec<&'a Path>,
    outputs: Vec<Output>,
    /// The index of each output so far, by what the system identifies it as.
    taken: BTreeMap<OsString, usize>,
}

impl<'a> Outputs<'a> {
    pub fn new(inputs: impl IntoIterator<Item = &'a PathBuf>, system: &'a dyn System) -> Self {
        let inputs = inputs.into_iter().map(PathBuf::as_path).collect();
        Self { system, inputs, outputs: Vec::new(), taken: BTreeMap::new() }
    }

    /// Adds a file, or standard output for `-`, unless an input or another output would be lost to it.
    pub fn add(&mut self, path: &Path, bytes: impl Into<Vec<u8>>, content: Content) -> Result<(), Error> {
        // The shell may have put a file behind a standard stream.
        let identify =
            |path: &Path, stream| self.system.identify(if is_standard_stream(path) { Path::new(stream) } else { path });
        if let Some(file) = identify(path, "/dev/stdout") {
            let refuse = |what: &str, other: &Path| {
                let message = format!("the output `{}` would replace {what} `{}`", path.display(), other.display());
                Err(Error::usage(message).with_help("give it a name of its own"))
            };
            let is_lost = |input: &&&Path| identify(input, "/dev/stdin").as_ref() == Some(&file);
            if let Some(input) = self.inputs.iter().filter(|_| content != Content::Ir).find(is_lost) {
                return refuse("the input", input);
            }
            let index = *self.taken.entry(file).or_insert(self.outputs.len());
            match self.outputs.get_mut(index) {
                Some(other) if other.content == content && matches!(content, Content::Graph | Content::Picture) => {
                    other.bytes = bytes.into();
                    return Ok(());
                }
                Some(other) if !(is_stream(path) && is_stream(&other.path)) => {
                    return refuse("the other output", &other.path);
                }
                _ => {}
            }
        }
        self.outputs.push(Output { path: path.into(), bytes: bytes.into(), content });
        Ok(())
    }

    /// Writes them all. Standard output comes first, as it cannot be taken back if a file then fails.
    pub fn write(self) -> Result<(), Error> {
        let (system, mut files) = (self.system, Vec::new());
        for Output { path, bytes, .. } in &self.outputs {
            if is_standard_stream(path) {
                print(Stream::Output, bytes, system)?
            } else {
                files.push((&**path, &**bytes))
            }
        }
        if !files.is_empty() {
            system
                .write_files(&files)
                .map_err(|(index, error)| cannot_write(&format!("`{}`", files[index].0.display()), &error))?;
        }
        let mut opened = 0;
        for Output { path, .. } in self.outputs.iter().filter(|output| output.content == Content::Picture) {
            if opened < MAX_WINDOWS && system.open(path) {
                opened += 1;
            } else {
                show(&format!("{}\n", path.display()), system);
            }
        }
        Ok(())
    }
}

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether what is written to `path` follows what was written before.
fn is_stream(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/stderr"].iter().any(|name| path.as_os_str() == *name)
}

/// Writes something that the user has asked for to a stream, at once.
pub(crate) fn print(stream: Stream, bytes: &[u8], system: &dyn System) -> Result<(), Error> {
    match system.write_stream(stream, bytes) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(cannot_write(if stream == Stream::Output { "standard output" } else { "standard error" }, &error))
        }
        _ => Ok(()),
    }
}

pub(super) fn cannot_write(name: &str, error: &io::Error) -> Error {
    Error::input(format!("cannot write {name}: {error}"))
}
