//! The folders that `--dir` grants, and the files in them.
//!
//! cap-primitives resolves each path within its folder, so none can leave that, not even through a link.

use std::any::Any;
use std::fs::{self, FileTimes};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use cap_primitives::fs::{self as within, DirOptions, FollowSymlinks, Metadata, OpenOptions, SystemTimeSpec};
use cap_primitives::time::SystemTime;
use llathe_libc::wasi::{DirEntry, FileStat, FileType, Handle, Times};
use llathe_libc::{Access, Errno, File};

/// An open file or folder.
pub struct Opened(fs::File);

impl Opened {
    pub fn grant(folder: &Path) -> io::Result<Self> {
        within::open_ambient_dir(folder, cap_primitives::ambient_authority()).map(Self)
    }

    pub fn duplicate(&self) -> io::Result<Box<dyn Handle>> {
        Ok(Box::new(Self(self.0.try_clone()?)))
    }
}

impl File for Opened {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Errno> {
        Ok(self.0.read(bytes)?)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        Ok(self.0.write_all(bytes)?)
    }

    fn seek(&mut self, to: SeekFrom) -> Result<u64, Errno> {
        Ok(self.0.seek(to)?)
    }
}

impl Handle for Opened {
    fn stat(&self) -> Result<FileStat, Errno> {
        Ok(stat(&Metadata::from_file(&self.0)?))
    }

    fn set_len(&self, len: u64) -> Result<(), Errno> {
        Ok(self.0.set_len(len)?)
    }

    fn set_times(&self, times: Times) -> Result<(), Errno> {
        let new = FileTimes::new();
        let new = times.accessed.map_or(new, |time| new.set_accessed(UNIX_EPOCH + time));
        Ok(self.0.set_times(times.modified.map_or(new, |time| new.set_modified(UNIX_EPOCH + time)))?)
    }

    fn sync(&self) -> Result<(), Errno> {
        Ok(self.0.sync_all()?)
    }

    fn entries(&self) -> Result<Vec<DirEntry>, Errno> {
        let describe = |entry: within::DirEntry| {
            // A file that has just been deleted is still listed.
            let FileStat { inode, file_type, .. } = entry.metadata().as_ref().map(stat).unwrap_or_default();
            DirEntry { name: entry.file_name().into_encoded_bytes(), inode, file_type }
        };
        within::read_base_dir(&self.0)?.map(|entry| Ok(describe(entry?))).collect()
    }

    fn open_file(&self, path: &str, access: Access) -> Result<Box<dyn Handle>, Errno> {
        let mut options = OpenOptions::new();
        options.read(access.read).write(access.write).append(access.append).truncate(access.truncate);
        options.create(access.create).create_new(access.exclusive);
        Ok(Box::new(Self(within::open(&self.0, path.as_ref(), &options).map_err(errno)?)))
    }

    fn open_dir(&self, path: &str) -> Result<Box<dyn Handle>, Errno> {
        Ok(Box::new(Self(within::open_dir(&self.0, path.as_ref()).map_err(errno)?)))
    }

    fn stat_at(&self, path: &str, follows: bool) -> Result<FileStat, Errno> {
        Ok(stat(&within::stat(&self.0, path.as_ref(), FollowSymlinks::follow(follows)).map_err(errno)?))
    }

    fn set_times_at(&self, path: &str, follows: bool, times: Times) -> Result<(), Errno> {
        let spec = |time: Duration| SystemTimeSpec::Absolute(SystemTime::from_std(UNIX_EPOCH + time));
        let set = if follows { within::set_times } else { within::set_times_nofollow };
        set(&self.0, path.as_ref(), times.accessed.map(spec), times.modified.map(spec)).map_err(errno)
    }

    fn create_dir(&self, path: &str) -> Result<(), Errno> {
        within::create_dir(&self.0, path.as_ref(), &DirOptions::new()).map_err(errno)
    }

    fn remove_dir(&self, path: &str) -> Result<(), Errno> {
        within::remove_dir(&self.0, path.as_ref()).map_err(errno)
    }

    fn remove_file(&self, path: &str) -> Result<(), Errno> {
        within::remove_file(&self.0, path.as_ref()).map_err(errno)
    }

    fn rename(&self, path: &str, other: &dyn Handle, new_path: &str) -> Result<(), Errno> {
        within::rename(&self.0, path.as_ref(), file_of(other), new_path.as_ref()).map_err(errno)
    }

    fn hard_link(&self, path: &str, other: &dyn Handle, new_path: &str) -> Result<(), Errno> {
        within::hard_link(&self.0, path.as_ref(), file_of(other), new_path.as_ref()).map_err(errno)
    }

    fn symlink(&self, target: &str, path: &str) -> Result<(), Errno> {
        #[cfg(not(windows))]
        use within::symlink;
        #[cfg(windows)]
        use within::symlink_file as symlink;
        symlink(target.as_ref(), &self.0, path.as_ref()).map_err(errno)
    }

    fn read_link(&self, path: &str) -> Result<Vec<u8>, Errno> {
        Ok(within::read_link(&self.0, path.as_ref()).map_err(errno)?.into_os_string().into_encoded_bytes())
    }
}

fn file_of(handle: &dyn Handle) -> &fs::File {
    &(handle as &dyn Any).downcast_ref::<Opened>().expect("the command has no other kind of handle").0
}

/// The error for a path that leaves its folder is the only such one that does not come from the system.
fn errno(error: io::Error) -> Errno {
    let has_left = error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none();
    if has_left { Errno::NOTCAPABLE } else { error.into() }
}

fn stat(data: &Metadata) -> FileStat {
    let since_1970 = |time: io::Result<SystemTime>| time.ok()?.into_std().duration_since(UNIX_EPOCH).ok();
    let [accessed, modified] = [data.accessed(), data.modified()].map(|time| since_1970(time).unwrap_or_default());
    let file_type = match data.file_type() {
        kind if kind.is_dir() => FileType::Directory,
        kind if kind.is_file() => FileType::RegularFile,
        kind if kind.is_symlink() => FileType::Symlink,
        #[cfg(unix)]
        kind if within::FileTypeExt::is_char_device(&kind) => FileType::CharacterDevice,
        #[cfg(unix)]
        kind if within::FileTypeExt::is_block_device(&kind) => FileType::BlockDevice,
        _ => FileType::Unknown,
    };
    let size = data.len();
    let stat = FileStat { device: 0, inode: 0, file_type, links: 1, size, accessed, modified, changed: modified };
    #[cfg(unix)]
    let stat = {
        use within::MetadataExt;
        let changed = Duration::new(data.ctime().max(0) as u64, data.ctime_nsec() as u32);
        FileStat { device: data.dev(), inode: data.ino(), links: data.nlink(), changed, ..stat }
    };
    stat
}
