//! The numbers of errors on each platform, and their texts.

use std::io::{self, ErrorKind};

use llathe_ir::link::Platform;

use crate::stop::{Result, Stop};
use crate::{Call, Datum, Pointer, Row, ok, stdio};

pub(super) const ROUTINES: &[Row] =
    &[("__errno_location", "p", location), ("strerror", "pi", strerror), ("perror", "vp", perror)];

/// By WASI's number.
const TEXTS: &str = "\
    Success|Argument list too long|Permission denied|Address in use|Address not available|\
    Address family not supported by protocol|Resource temporarily unavailable|Operation already in progress|\
    Bad file descriptor|Bad message|Resource busy|Operation canceled|No child process|Connection aborted|\
    Connection refused|Connection reset by peer|Resource deadlock would occur|Destination address required|\
    Domain error|Quota exceeded|File exists|Bad address|File too large|Host is unreachable|Identifier removed|\
    Illegal byte sequence|Operation in progress|Interrupted system call|Invalid argument|I/O error|\
    Socket is connected|Is a directory|Symbolic link loop|No file descriptors available|Too many links|\
    Message too large|Multihop attempted|Filename too long|Network is down|Connection reset by network|\
    Network unreachable|Too many open files in system|No buffer space available|No such device|\
    No such file or directory|Exec format error|No locks available|Link has been severed|Out of memory|\
    No message of desired type|Protocol not available|No space left on device|Function not implemented|\
    Socket not connected|Not a directory|Directory not empty|State not recoverable|Not a socket|Not supported|\
    Not a tty|No such device or address|Value too large for data type|Previous owner died|Operation not permitted|\
    Broken pipe|Protocol error|Protocol not supported|Protocol wrong type for socket|Result not representable|\
    Read-only file system|Invalid seek|No such process|Stale file handle|Operation timed out|Text file busy|\
    Cross-device link|Capabilities insufficient";

/// WASI's numbers for the errors 1 to 34 of early Unix, which the other platforms have kept. Zero marks a gap.
const CLASSIC: [u8; 34] = [
    63, 44, 71, 27, 29, 60, 1, 45, 8, 12, 0, 48, 2, 21, 0, 10, 20, 75, 43, 54, 31, 28, 41, 33, 59, 74, 22, 51, 70, 69,
    34, 64, 18, 68,
];

/// The numbers of further errors on Linux, Darwin, Windows and WASI.
const LATER: [[u8; 4]; 9] = [
    [11, 35, 11, 6],    // EAGAIN
    [35, 11, 36, 16],   // EDEADLK
    [84, 92, 42, 25],   // EILSEQ
    [40, 62, 114, 32],  // ELOOP
    [36, 63, 38, 37],   // ENAMETOOLONG
    [38, 78, 40, 52],   // ENOSYS
    [39, 66, 41, 55],   // ENOTEMPTY
    [75, 84, 132, 61],  // EOVERFLOW
    [110, 60, 138, 73], // ETIMEDOUT
];

/// An error, by the number that WASI gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub u8);

impl Errno {
    pub(crate) const BADF: Self = Self(8);
    pub(crate) const DOM: Self = Self(18);
    pub(crate) const EXIST: Self = Self(20);
    pub(crate) const ILSEQ: Self = Self(25);
    pub(crate) const INVAL: Self = Self(28);
    pub(crate) const ISDIR: Self = Self(31);
    pub(crate) const LOOP: Self = Self(32);
    pub(crate) const NAMETOOLONG: Self = Self(37);
    pub(crate) const NOMEM: Self = Self(48);
    pub(crate) const NOSYS: Self = Self(52);
    pub(crate) const NOTDIR: Self = Self(54);
    pub(crate) const NOTSOCK: Self = Self(57);
    pub(crate) const NOTSUP: Self = Self(58);
    pub(crate) const OVERFLOW: Self = Self(61);
    pub(crate) const RANGE: Self = Self(68);
    pub(crate) const SPIPE: Self = Self(70);
    const ACCES: Self = Self(2);
    const NOSPC: Self = Self(51);
    /// There is no such file.
    pub const NOENT: Self = Self(44);
    /// The device failed, or nothing more is known.
    pub const IO: Self = Self(29);
    /// The path is in no folder that the program was granted.
    pub const NOTCAPABLE: Self = Self(76);

    /// Its text. A number that no error has gets that of zero.
    pub fn text(self) -> &'static str {
        TEXTS.split('|').nth(self.0.into()).unwrap_or("Success")
    }

    /// Its number on a platform. One that has none there counts as the nearest that has.
    pub(crate) fn number(self, platform: Platform) -> i32 {
        let later = LATER.iter().find(|row| row[Platform::Wasi as usize] == self.0);
        match (later, CLASSIC.iter().position(|&it| it == self.0)) {
            _ if platform == Platform::Wasi => self.0.into(),
            (Some(row), _) => row[platform as usize].into(),
            (_, Some(index)) => index as i32 + 1,
            _ => if self == Self::NOTCAPABLE { Self::ACCES } else { Self::IO }.number(platform),
        }
    }

    fn numbered(number: i32, platform: Platform) -> Option<Self> {
        let number = u8::try_from(number).ok()?;
        if number == 0 || platform == Platform::Wasi {
            return Some(Self(number));
        }
        let later = LATER.iter().find(|row| row[platform as usize] == number).map(|row| &row[Platform::Wasi as usize]);
        later.or(CLASSIC.get(usize::from(number) - 1)).filter(|&&it| it != 0).map(|&it| Self(it))
    }
}

impl From<io::Error> for Errno {
    fn from(error: io::Error) -> Self {
        let host = if cfg!(target_os = "linux") { Platform::Linux } else { Platform::Darwin };
        let known = error.raw_os_error().filter(|_| cfg!(unix)).and_then(|number| Self::numbered(number, host));
        known.unwrap_or(match error.kind() {
            ErrorKind::PermissionDenied => Self::ACCES,
            ErrorKind::InvalidInput => Self::INVAL,
            ErrorKind::AlreadyExists => Self::EXIST,
            ErrorKind::NotFound => Self::NOENT,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::NOSPC,
            _ => Self::IO,
        })
    }
}

impl Call<'_> {
    /// Where the program sees `errno`, if it does.
    fn errno_address(&mut self) -> Result<Option<Pointer>> {
        Ok(self.guest.errno_variable()?.or(self.library.errno_block.get()))
    }

    fn errno(&mut self) -> Result<i32> {
        let own = self.library.errno.get();
        self.errno_address()?.map_or(Ok(own), |address| Ok(self.guest.read_int(address, 4)? as i32))
    }

    pub(super) fn set_errno(&mut self, error: Errno) -> Result<()> {
        let number = error.number(self.target().platform);
        self.library.errno.set(number);
        self.errno_address()?.map_or(Ok(()), |address| self.guest.write_errno(address, number))
    }

    /// Sets `errno`, and gives `result`.
    pub(super) fn fail(&mut self, error: Errno, result: impl Into<Datum>) -> Result<Datum> {
        self.set_errno(error).and(ok(result))
    }

    /// Gives 0, or else sets `errno` and gives -1.
    pub(super) fn status(&mut self, outcome: Result<(), Errno>) -> Result<Datum> {
        outcome.map_or_else(|error| self.fail(error, -1), ok)
    }

    pub(super) fn describe_errno(&mut self) -> Result<&'static str> {
        let number = self.errno()?;
        describe(number, self.target().platform)
    }
}

fn describe(number: i32, platform: Platform) -> Result<&'static str> {
    match Errno::numbered(number, platform) {
        Some(error) => Ok(error.text()),
        None if platform == Platform::Wasi => describe(0, platform),
        None => Err(Stop::refused(&format!("the text of this target's error {number}"))),
    }
}

fn location(c: &mut Call<'_>) -> Result<Datum> {
    if c.errno_address()?.is_none() {
        let address = c.guest.allocate_or_stop(4)?;
        c.guest.write_errno(address, c.library.errno.get())?;
        c.library.errno_block.set(Some(address));
    }
    ok(c.errno_address()?)
}

fn strerror(c: &mut Call<'_>) -> Result<Datum> {
    let text = describe(c.int(0), c.target().platform)?;
    let known = c.library.error_texts.borrow().iter().find(|entry| entry.0 == text).map(|entry| entry.1);
    if known.is_some() {
        return ok(known);
    }
    let address = c.guest.allocate_or_stop(text.len() as u64 + 1)?;
    c.library.error_texts.borrow_mut().push((text, address));
    c.guest.write_string(address, text.as_bytes()).and(ok(address))
}

fn perror(c: &mut Call<'_>) -> Result<Datum> {
    let prefix = if c.pointer(0).is_null() { Vec::new() } else { c.string(0)? };
    let text = [if prefix.is_empty() { "" } else { ": " }, c.describe_errno()?, "\n"].concat();
    stdio::write(c, stdio::ERROR, &[&prefix, text.as_bytes()].concat()).and(ok(()))
}
