//! What WASI needs from a file system.

use std::any::Any;
use std::time::Duration;

use crate::{Access, Errno, File};

/// What a name stands for, with WASI's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileType {
    /// None of the others, such as a pipe.
    #[default]
    Unknown = 0,
    /// A disk.
    BlockDevice = 1,
    /// A terminal, or the like.
    CharacterDevice = 2,
    /// A folder.
    Directory = 3,
    /// A plain file.
    RegularFile = 4,
    /// A symbolic link.
    Symlink = 7,
}

/// What `stat` tells. Times count from the start of 1970.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileStat {
    /// The number of the file system.
    pub device: u64,
    /// The number of the file in that.
    pub inode: u64,
    /// What it is.
    pub file_type: FileType,
    /// How many names it has.
    pub links: u64,
    /// Its bytes.
    pub size: u64,
    /// When it was last read.
    pub accessed: Duration,
    /// When it was last written.
    pub modified: Duration,
    /// When it or its metadata last changed.
    pub changed: Duration,
}

/// A name in a folder.
#[derive(Clone, Debug)]
pub struct DirEntry {
    /// The name, as the system has it.
    pub name: Vec<u8>,
    /// The number of its file, or zero if that is not known.
    pub inode: u64,
    /// What it stands for. A link is not followed.
    pub file_type: FileType,
}

/// New times for a file. One that is `None` stays.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// When it was last read.
    pub accessed: Option<Duration>,
    /// When it was last written.
    pub modified: Option<Duration>,
}

/// An open file or folder.
///
/// A method that takes a path is called only on a folder, and must fail with [`Errno::NOTCAPABLE`] if the path leaves
/// that, be it through `..` or a link. `follows` says whether a link at the end of the path is followed.
pub trait Handle: File + Any {
    /// Describes it.
    fn stat(&self) -> Result<FileStat, Errno>;
    /// Cuts a file short, or adds zeros.
    fn set_len(&self, len: u64) -> Result<(), Errno>;
    /// Sets a file's times.
    fn set_times(&self, times: Times) -> Result<(), Errno>;
    /// Waits until a file is on the disk.
    fn sync(&self) -> Result<(), Errno>;
    /// A folder's names in any order, without `.` and `..`.
    fn entries(&self) -> Result<Vec<DirEntry>, Errno>;
    /// Opens a file.
    fn open_file(&self, path: &str, access: Access) -> Result<Box<dyn Handle>, Errno>;
    /// Opens a folder.
    fn open_dir(&self, path: &str) -> Result<Box<dyn Handle>, Errno>;
    /// Describes what a path names.
    fn stat_at(&self, path: &str, follows: bool) -> Result<FileStat, Errno>;
    /// Sets the times of what a path names.
    fn set_times_at(&self, path: &str, follows: bool, times: Times) -> Result<(), Errno>;
    /// Makes a folder.
    fn create_dir(&self, path: &str) -> Result<(), Errno>;
    /// Deletes an empty folder.
    fn remove_dir(&self, path: &str) -> Result<(), Errno>;
    /// Deletes a file or a link.
    fn remove_file(&self, path: &str) -> Result<(), Errno>;
    /// Moves a file or a folder to a path in `other`.
    fn rename(&self, path: &str, other: &dyn Handle, new_path: &str) -> Result<(), Errno>;
    /// Gives a file another name in `other`.
    fn hard_link(&self, path: &str, other: &dyn Handle, new_path: &str) -> Result<(), Errno>;
    /// Makes a symbolic link that holds `target`.
    fn symlink(&self, target: &str, path: &str) -> Result<(), Errno>;
    /// What a symbolic link holds.
    fn read_link(&self, path: &str) -> Result<Vec<u8>, Errno>;
}

/// A folder that a program was granted, with the name under which it sees it.
pub type Preopen = (String, Box<dyn Handle>);
