//! Reads the objects and archives of a link.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use llathe_driver::Error;
use llathe_ir::bitcode;
use object::ReadCache;
use object::read::archive::ArchiveFile;

use super::arguments::{Input, Location};
use crate::process::{cannot, file_name};

/// An object or an archive.
pub(super) struct File {
    /// The index of the argument that names it.
    pub item: usize,
    pub name: String,
    /// Whether an object is only linked if it defines what another needs.
    pub is_lazy: bool,
    /// Whether its objects are members of an archive.
    pub is_archive: bool,
    /// The name and the contents of each.
    pub objects: Vec<(String, Vec<u8>)>,
}

impl File {
    /// `None` if it is not there, which the linker has the message for.
    pub(super) fn read(item: usize, input: &Input, folders: &[PathBuf]) -> Result<Option<Self>, Error> {
        let Some(path) = locate(&input.location, folders) else { return Ok(None) };
        let members = members(&path).map_err(|error| cannot("read", &path, &error))?;
        let (name, is_archive) = (file_name(&path), members.is_some());
        let objects = match members {
            Some(members) => members,
            None => vec![(path.display().to_string(), fs::read(&path).map_err(|error| cannot("read", &path, &error))?)],
        };
        Ok(Some(Self { item, name, is_lazy: input.is_lazy || is_archive && !input.is_whole, is_archive, objects }))
    }

    /// Whether it is a crate of Rust, or a part of the one that is being linked.
    pub(super) fn is_rust(&self) -> bool {
        self.name.ends_with(".rlib") || self.name.ends_with(".rcgu.o")
    }

    /// Whether to compile the bitcode that its objects carry beside their code. Code generation brings new calls of the
    /// compiler's own routines, so those stay as they are.
    pub(super) fn offers_embedded_bitcode(&self) -> bool {
        self.name.ends_with(".rlib") && !self.name.starts_with("libcompiler_builtins-")
    }
}

fn locate(location: &Location, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = match location {
        Location::Path(path) => return Some(path.clone()).filter(|path| path.is_file()),
        Location::Library { name, .. } if name.starts_with(':') => vec![name[1..].to_owned()],
        Location::Library { name, may_be_shared: true } => vec![format!("lib{name}.so"), format!("lib{name}.a")],
        Location::Library { name, .. } => vec![format!("lib{name}.a")],
    };
    folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())
}

type Members = Vec<(String, Vec<u8>)>;

/// The objects in a file, if it is an archive. Most of an rlib is metadata, which is not read.
fn members(path: &Path) -> Result<Option<Members>, Box<dyn std::error::Error>> {
    let (mut file, mut magic) = (fs::File::open(path)?, Vec::new());
    file.by_ref().take(8).read_to_end(&mut magic)?;
    if magic != object::archive::MAGIC && magic != object::archive::THIN_MAGIC {
        return Ok(None);
    }
    let (cache, mut members) = (ReadCache::new(&file), Vec::new());
    for member in ArchiveFile::parse(&cache)?.members() {
        let member = member?;
        let (name, (start, size)) = (String::from_utf8_lossy(member.name()), member.file_range());
        if name.ends_with(".rmeta") || name.ends_with(".rmeta-link") {
            continue;
        }
        let bytes = if member.is_thin() {
            let beside = path.with_file_name(&*name);
            fs::read(&beside).map_err(|error| format!("its member `{}`: {error}", beside.display()))?
        } else if start.saturating_add(size) > file.metadata()?.len() {
            return Err(format!("it ends within its member `{name}`").into());
        } else {
            let mut bytes = vec![0; usize::try_from(size)?];
            (&file).seek(SeekFrom::Start(start))?;
            (&file).read_exact(&mut bytes)?;
            bytes
        };
        if bitcode::is_bitcode(&bytes) || wasmparser::Parser::is_core_wasm(&bytes) {
            members.push((format!("{}({name})", path.display()), bytes));
        }
    }
    Ok(Some(members))
}
