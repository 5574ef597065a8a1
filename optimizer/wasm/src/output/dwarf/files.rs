//! The files of a unit's line table.

use gimli::write::{FileId, FileInfo, LineProgram, LineString};
use gimli::{Encoding, LineEncoding};
use llathe_ir::{Context, Md, MdOperand, Symbol};

use super::entries::UnitWriter;
use super::words::Keys;

/// A string of the metadata as DWARF can hold it: up to its first zero, and not empty.
pub(super) fn text(cx: &Context, operand: Option<MdOperand>) -> Option<&[u8]> {
    let Some(MdOperand::String(text)) = operand else { return None };
    cx.bytes(text).split(|&byte| byte == 0).next().filter(|text| !text.is_empty())
}

/// A `DIFile`.
pub(super) struct File<'a> {
    pub name: &'a [u8],
    pub directory: Option<&'a [u8]>,
    checksum: Option<[u8; 16]>,
    source: Option<&'a [u8]>,
}

impl<'a> File<'a> {
    pub fn read(cx: &'a Context, keys: &Keys, node: Option<Md>) -> Self {
        let field = |key: Symbol| cx.md_field(node?, key);
        let is_md5 = matches!(field(keys.checksum_kind), Some(MdOperand::Word(kind)) if cx.bytes(kind) == b"CSK_MD5");
        let digits =
            text(cx, field(keys.checksum)).filter(|_| is_md5).and_then(|digits| std::str::from_utf8(digits).ok());
        Self {
            name: text(cx, field(keys.filename)).unwrap_or(b"<unknown>"),
            directory: text(cx, field(keys.directory)),
            checksum: digits.and_then(|digits| u128::from_str_radix(digits, 16).ok()).map(u128::to_be_bytes),
            source: text(cx, field(keys.source)),
        }
    }

    /// What tells it from other files. Front ends split one path in several ways.
    pub fn path(&self) -> Vec<u8> {
        let directory = self.directory.filter(|_| !self.name.starts_with(b"/"));
        let parts = directory.into_iter().chain([self.name]).flat_map(|path| path.split(|&byte| byte == b'/'));
        parts.filter(|part| !matches!(part, [] | [b'.'])).collect::<Vec<_>>().join(&b'/')
    }

    /// A table has checksums only if all its files do.
    fn info(&self, program: &mut LineProgram) -> FileInfo {
        program.file_has_md5 &= self.checksum.is_some();
        program.file_has_source |= self.source.is_some();
        let source = self.source.map(|source| LineString::String(source.into()));
        FileInfo { md5: self.checksum.unwrap_or_default(), source, ..FileInfo::default() }
    }

    /// The line table of the unit that was compiled from this file.
    pub fn line_program(&self, encoding: Encoding) -> LineProgram {
        let [directory, name] = [self.directory.unwrap_or_default(), self.name].map(|it| LineString::String(it.into()));
        let mut program = LineProgram::new(encoding, LineEncoding::default(), directory, None, name.clone(), None);
        program.file_has_md5 = true;
        let info = self.info(&mut program);
        program.add_file(name, program.default_directory(), Some(info));
        program
    }
}

impl UnitWriter<'_, '_> {
    /// The file that a scope, a type or a variable is in.
    pub fn file_of(&mut self, node: Md) -> Option<FileId> {
        let node = self.node(node, Symbol::FILE)?;
        Some(*self.files.entry(node).or_insert_with(|| {
            let (file, program) = (File::read(self.cx, &self.words.keys, Some(node)), &mut self.unit.line_program);
            *self.paths.entry(file.path()).or_insert_with(|| {
                let directory =
                    file.directory.map(|directory| program.add_directory(LineString::String(directory.into())));
                let info = file.info(program);
                program.add_file(
                    LineString::String(file.name.into()),
                    directory.unwrap_or(program.default_directory()),
                    Some(info),
                )
            })
        }))
    }
}
