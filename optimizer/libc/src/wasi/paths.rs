//! The `path_` functions. Each path counts from a folder that is open, and cannot leave it.

use std::time::Duration;

use super::descriptors::{Descriptor, FLAG_APPEND, RIGHT_READ, RIGHT_WRITE};
use super::{Call, FileStat, FileType, Handle, Outcome, Row, Times, nanos};
use crate::{Access, Errno};

pub(super) const SYSCALLS: &[Row] = &[
    ("path_create_directory", "iii", |c| on_path(c, 0, 1, |dir, path| dir.create_dir(path))),
    ("path_filestat_get", "iiiii", stat),
    ("path_filestat_set_times", "iiiiIIi", set_times),
    ("path_link", "iiiiiii", link),
    ("path_open", "iiiiiIIii", open),
    ("path_readlink", "iiiiii", read_link),
    ("path_remove_directory", "iii", |c| on_path(c, 0, 1, |dir, path| dir.remove_dir(path))),
    ("path_rename", "iiiiii", rename),
    ("path_symlink", "iiiii", symlink),
    ("path_unlink_file", "iii", |c| on_path(c, 0, 1, |dir, path| dir.remove_file(path))),
];

/// The text whose address is the argument at `index`, and whose length is the next.
fn path(c: &mut Call<'_>, index: usize) -> Outcome<String> {
    Ok(String::from_utf8(c.load(c.args[index], c.args[index + 1])?).map_err(|_| Errno::ILSEQ)?)
}

/// Does some work with the folder and the path that are the arguments at these indices.
fn on_path<T>(
    c: &mut Call<'_>,
    dir_index: usize,
    path_index: usize,
    work: impl FnOnce(&dyn Handle, &str) -> Result<T, Errno>,
) -> Outcome<T> {
    let path = path(c, path_index)?;
    Ok(work(c.wasi.descriptors.dir(c.args[dir_index])?, &path)?)
}

/// Whether a link at the end of the path is followed, for the functions that have such a flag.
fn follows(c: &Call<'_>) -> bool {
    c.args[1] & 1 != 0
}

fn open(c: &mut Call<'_>) -> Outcome {
    let [create, must_be_dir, exclusive, truncate] = [1, 2, 4, 8].map(|bit| c.args[4] & bit != 0);
    let (follows, exclusive, rights, flags) = (follows(c), create && exclusive, c.args[5], c.args[7]);
    // Systems make and empty only a file that is opened for writing. The descriptor gains no right by that.
    let write = rights & RIGHT_WRITE != 0 || create || truncate;
    let (read, append) = (rights & RIGHT_READ != 0 || !write, write && flags & FLAG_APPEND != 0);
    let descriptor = on_path(c, 0, 2, |dir, path| match dir.stat_at(path, follows).map(|stat| stat.file_type) {
        _ if must_be_dir && (create || truncate) => Err(Errno::INVAL),
        Ok(_) if exclusive => Err(Errno::EXIST),
        Ok(FileType::Symlink) => Err(Errno::LOOP),
        Ok(FileType::Directory) if write => Err(Errno::ISDIR),
        Ok(FileType::Directory) => Ok(Descriptor::of_dir(dir.open_dir(path)?, None)),
        found if must_be_dir => found.and(Err(Errno::NOTDIR)),
        _ => {
            // Not every system can both empty a file and append to it.
            if truncate && append && !exclusive {
                dir.open_file(path, Access { write, truncate, create, ..Access::default() })?;
            }
            let access = Access { read, write, append, truncate: truncate && !append, create, exclusive };
            Ok(Descriptor::of_file(dir.open_file(path, access)?, rights, flags))
        }
    })?;
    let number = c.wasi.descriptors.add(descriptor);
    c.store_size(c.args[8], number)
}

fn stat(c: &mut Call<'_>) -> Outcome {
    let follows = follows(c);
    let stat = on_path(c, 0, 2, |dir, path| dir.stat_at(path, follows))?;
    store_stat(c, c.args[4], stat)
}

pub(super) fn store_stat(c: &mut Call<'_>, address: u64, stat: FileStat) -> Outcome {
    let [accessed, modified, changed] = [stat.accessed, stat.modified, stat.changed].map(nanos);
    let FileStat { device, inode, file_type, links, size, .. } = stat;
    c.store_words(address, &[device, inode, file_type as u64, links, size, accessed, modified, changed])
}

/// The times that the three arguments from `index` on ask for. The last has two bits for each: given, and now.
pub(super) fn times(c: &mut Call<'_>, index: usize) -> Outcome<Times> {
    let now = c.instance.console().now();
    let time = |which: usize| match c.args[index + 2] >> (2 * which) & 3 {
        0 => Ok(None),
        1 => Ok(Some(Duration::from_nanos(c.args[index + which]))),
        2 => Ok(Some(now)),
        _ => Err(Errno::INVAL),
    };
    Ok(Times { accessed: time(0)?, modified: time(1)? })
}

fn set_times(c: &mut Call<'_>) -> Outcome {
    let (follows, times) = (follows(c), times(c, 4)?);
    on_path(c, 0, 2, |dir, path| dir.set_times_at(path, follows, times))
}

fn rename(c: &mut Call<'_>) -> Outcome {
    let (old, new, descriptors) = (path(c, 1)?, path(c, 4)?, &c.wasi.descriptors);
    Ok(descriptors.dir(c.args[0])?.rename(&old, descriptors.dir(c.args[3])?, &new)?)
}

fn link(c: &mut Call<'_>) -> Outcome {
    // The system would follow the link without regard to the folder.
    if follows(c) {
        return Err(Errno::INVAL.into());
    }
    let (old, new, descriptors) = (path(c, 2)?, path(c, 5)?, &c.wasi.descriptors);
    Ok(descriptors.dir(c.args[0])?.hard_link(&old, descriptors.dir(c.args[4])?, &new)?)
}

fn symlink(c: &mut Call<'_>) -> Outcome {
    let target = path(c, 0)?;
    on_path(c, 2, 3, |dir, path| dir.symlink(&target, path))
}

fn read_link(c: &mut Call<'_>) -> Outcome {
    let mut target = on_path(c, 0, 1, |dir, path| dir.read_link(path))?;
    target.truncate(c.args[4] as usize);
    c.store(c.args[3], &target)?;
    c.store_size(c.args[5], target.len())
}
