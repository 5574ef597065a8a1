//! WASI preview 1, for a compiled module on any engine.
//!
//! A host gives it a [`Console`], whose [folders](Console::folders) are all that a program can reach. There are no
//! sockets or signals. The records in memory have the layouts of WASI's `typenames.witx`; where each field starts a
//! word of eight bytes, they are read and written as such words.

mod descriptors;
mod handle;
mod paths;
mod poll;

use std::time::Duration;

use descriptors::{Descriptor, Descriptors};
pub use handle::{DirEntry, FileStat, FileType, Handle, Preopen, Times};

use crate::{Console, Errno, Instance, Stop, StopKind, WasmValue};

/// The module that a program imports WASI's functions from.
pub const MODULE: &str = "wasi_snapshot_preview1";

/// A name, a letter for each parameter (`i` for `i32`, `I` for `i64`), and what to do.
type Row = (&'static str, &'static str, fn(&mut Call<'_>) -> Outcome);

const TABLES: [&[Row]; 3] = [PROCESS, descriptors::SYSCALLS, paths::SYSCALLS];

const PROCESS: &[Row] = &[
    ("args_get", "ii", |c| c.store_strings(&c.wasi.arguments.clone())),
    ("args_sizes_get", "ii", |c| c.store_sizes(&c.wasi.arguments.clone())),
    ("environ_get", "ii", |c| c.store_strings(&c.wasi.environment.clone())),
    ("environ_sizes_get", "ii", |c| c.store_sizes(&c.wasi.environment.clone())),
    ("clock_res_get", "ii", |c| c.time(c.args[0]).and_then(|_| c.store_words(c.args[1], &[CLOCK_RESOLUTION]))),
    ("clock_time_get", "iIi", |c| c.time(c.args[0]).and_then(|time| c.store_words(c.args[2], &[nanos(time)]))),
    ("poll_oneoff", "iiii", poll::poll),
    ("proc_exit", "i", |c| Err(Stop::new(StopKind::Exit(c.args[0] as i32), "the program has exited").into())),
    ("proc_raise", "i", |_| Err(Errno::NOSYS.into())),
    ("random_get", "ii", random),
    ("sched_yield", "", |_| Ok(())),
    ("sock_accept", "iii", not_a_socket),
    ("sock_recv", "iiiiii", not_a_socket),
    ("sock_send", "iiiii", not_a_socket),
    ("sock_shutdown", "ii", not_a_socket),
];

/// In nanoseconds. Every system's clock is at least this fine.
const CLOCK_RESOLUTION: u64 = 1000;

/// A function of WASI.
#[derive(Clone, Copy)]
pub struct Syscall(&'static Row);

impl Syscall {
    /// The function of this name in [`MODULE`].
    pub fn named(name: &str) -> Option<Self> {
        TABLES.into_iter().flatten().find(|row| row.0 == name).map(Self)
    }
}

/// WASI's state for one [`Instance`].
pub struct Wasi {
    arguments: Vec<String>,
    environment: Vec<String>,
    descriptors: Descriptors,
    /// What the console has given of standard input, and the program has not read.
    input: Vec<u8>,
    started: Duration,
}

impl Wasi {
    /// The state of a program that starts now. Its name is the first of its arguments.
    ///
    /// # Errors
    ///
    /// If the console cannot hand over its folders.
    pub fn new(arguments: Vec<String>, console: &mut dyn Console) -> Result<Self, Errno> {
        let descriptors = Descriptors::new(console.folders()?);
        Ok(Self {
            arguments,
            environment: console.environment(),
            descriptors,
            input: Vec::new(),
            started: console.now(),
        })
    }

    /// Serves a call of an import, and gives its result: zero, or the number of an error.
    ///
    /// # Errors
    ///
    /// If the program ends in this call.
    pub fn call(&mut self, syscall: Syscall, instance: &mut dyn Instance, args: &[WasmValue]) -> Result<i32, Stop> {
        let &(name, params, serve) = syscall.0;
        let number = |(letter, arg): (u8, &WasmValue)| match (letter, *arg) {
            (b'i', WasmValue::I32(number)) => Some(u64::from(number as u32)),
            (b'I', WasmValue::I64(number)) => Some(number as u64),
            _ => None,
        };
        let numbers: Option<Vec<u64>> = params.bytes().zip(args).map(number).collect();
        let args = numbers.filter(|_| args.len() == params.len());
        let args =
            args.ok_or_else(|| Stop::undefined(format!("`{name}` is called with other types than WASI gives it")))?;
        match serve(&mut Call { wasi: self, instance, args: &args }) {
            Ok(()) => Ok(0),
            Err(Failure::Errno(error)) => Ok(error.0.into()),
            Err(Failure::Stop(stop)) => Err(stop),
        }
    }
}

/// An error that the program is told of, or one that ends it.
enum Failure {
    Errno(Errno),
    Stop(Stop),
}

type Outcome<T = ()> = Result<T, Failure>;

impl From<Errno> for Failure {
    fn from(error: Errno) -> Self {
        Self::Errno(error)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

/// One call of a function.
struct Call<'a> {
    wasi: &'a mut Wasi,
    instance: &'a mut dyn Instance,
    args: &'a [u64],
}

impl Call<'_> {
    fn load(&mut self, address: u64, len: u64) -> Outcome<Vec<u8>> {
        Ok(self.instance.load(address, len)?)
    }

    fn load_words(&mut self, address: u64, count: u64) -> Outcome<Vec<u64>> {
        Ok(self.load(address, 8 * count)?.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }

    fn store(&mut self, address: u64, bytes: &[u8]) -> Outcome {
        Ok(self.instance.store(address, bytes)?)
    }

    fn store_words(&mut self, address: u64, words: &[u64]) -> Outcome {
        self.store(address, &bytes_of(words))
    }

    fn store_size(&mut self, address: u64, size: usize) -> Outcome {
        self.store(address, &(size as u32).to_le_bytes())
    }

    /// The descriptor that the argument at `index` names.
    fn descriptor(&mut self, index: usize) -> Result<&mut Descriptor, Errno> {
        self.wasi.descriptors.get_mut(self.args[index])
    }

    fn store_sizes(&mut self, strings: &[String]) -> Outcome {
        self.store_size(self.args[0], strings.len())?;
        self.store_size(self.args[1], strings.iter().map(|string| string.len() + 1).sum())
    }

    fn store_strings(&mut self, strings: &[String]) -> Outcome {
        let mut next = self.args[1];
        for (string, slot) in strings.iter().zip((self.args[0]..).step_by(4)) {
            self.store_size(slot, next as usize)?;
            self.store(next, &[string.as_bytes(), &[0]].concat())?;
            next += string.len() as u64 + 1;
        }
        Ok(())
    }

    /// As in the C library, the monotonic clock and processor time are the time since the program started.
    fn time(&mut self, clock: u64) -> Outcome<Duration> {
        let now = self.instance.console().now();
        match clock {
            0 => Ok(now),
            1..=3 => Ok(now.saturating_sub(self.wasi.started)),
            _ => Err(Errno::INVAL.into()),
        }
    }
}

fn bytes_of(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

fn random(c: &mut Call<'_>) -> Outcome {
    let mut bytes = c.load(c.args[0], c.args[1])?;
    c.instance.console().random(&mut bytes)?;
    c.store(c.args[0], &bytes)
}

fn not_a_socket(c: &mut Call<'_>) -> Outcome {
    c.descriptor(0)?;
    Err(Errno::NOTSOCK.into())
}
