//! Keeps results between links, in files that are named after a hash of all that they depend on.
//!
//! A file starts with a hash of its name and its contents, and gets its name only when it is whole. So builds can share
//! a folder and be interrupted, and a damaged entry is only a miss. Failing to keep a result is no error either.

use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::Installation;

/// An entry goes when it has not been used for this long, or when those used later fill this many bytes.
const LONGEST_IDLE: Duration = Duration::from_secs(14 * 24 * 60 * 60);
const MOST_BYTES: u64 = 1 << 30;

/// How the names of entries and of half-written ones start. No other file in the folder is ever removed.
const PREFIX: &str = "llathe-entry-";

#[derive(Clone, Copy)]
pub(super) struct Key(u128);

pub(super) struct Cache {
    /// Without one, nothing is kept.
    folder: Option<PathBuf>,
    /// A hash of this very program, so no other version's entries are found and their format needs no number.
    compiler: u128,
    has_grown: AtomicBool,
}

impl Cache {
    pub(super) fn open(folder: Option<PathBuf>, installation: &Installation) -> Self {
        let opened = folder.and_then(|folder| {
            fs::create_dir_all(&folder).ok()?;
            Some((folder, xxh3_128(&fs::read(installation.code().ok()?).ok()?)))
        });
        let (folder, compiler) = opened.unzip();
        Self { folder, compiler: compiler.unwrap_or_default(), has_grown: AtomicBool::new(false) }
    }

    pub(super) fn key(&self, inputs: &impl Hash) -> Key {
        let mut hasher = Xxh3::new();
        (self.compiler, inputs).hash(&mut hasher);
        Key(hasher.digest128())
    }

    pub(super) fn get(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let bytes = fs::read(&path).ok()?;
        let (_, contents) = bytes.split_first_chunk().filter(|(sum, contents)| **sum == checksum(key, contents))?;
        _ = File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Some(contents.to_vec())
    }

    pub(super) fn put(&self, key: Key, contents: &[u8]) {
        let (Some(folder), Some(path)) = (&self.folder, self.path(key)) else { return };
        let write = || -> io::Result<()> {
            // Unlike a temporary file, an entry is for everyone who can read the folder.
            let mut file = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| File::create_new(path))?;
            file.write_all(&checksum(key, contents))?;
            file.write_all(contents)?;
            Ok(file.persist(path).map(drop)?)
        };
        self.has_grown.fetch_or(write().is_ok(), Ordering::Relaxed);
    }

    /// Removes the entries that were used longest ago.
    pub(super) fn prune(&self) {
        let folder = self.folder.as_ref().filter(|_| self.has_grown.load(Ordering::Relaxed));
        let Some(Ok(listing)) = folder.map(fs::read_dir) else { return };
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok().filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?.elapsed().unwrap_or_default(), metadata.len(), entry.path()))
        };
        let (mut entries, mut total): (Vec<_>, _) = (listing.filter_map(entry).collect(), 0);
        entries.sort_unstable();
        for (idle, size, path) in entries {
            total += size;
            if idle > LONGEST_IDLE || total > MOST_BYTES {
                _ = fs::remove_file(path);
            }
        }
    }

    fn path(&self, key: Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{PREFIX}{:032x}", key.0)))
    }
}

fn checksum(key: Key, contents: &[u8]) -> [u8; 16] {
    (xxh3_128(contents) ^ key.0).to_le_bytes()
}
