//! The common part of the C library, and Numba's reference counting, for the programs that `llathe run` runs.
//!
//! Each routine is written once, against a [`Guest`]. The interpreter is one, and [`Linked`] makes one of any engine
//! that runs a compiled module. The behaviour is that of wasi-libc in the locale "C", with the types and constants of
//! the program's own target. `cargo xtask test-libc` compares the two.
//!
//! A module that brings its own C library gets [`wasi`].
//!
//! Nothing here uses files, clocks or threads. A program's streams and files are a [`Console`] that the host hands in.

#![deny(missing_docs)]

mod allocator;
mod characters;
mod clock;
mod console;
mod digits;
mod entry;
mod errno;
mod files;
mod format;
mod fortified;
mod guest;
mod heap;
mod linked;
mod literal;
mod math;
mod numba;
mod numbers;
mod pattern;
mod process;
mod quad;
mod scan;
mod stdio;
mod stop;
mod streams;
mod strings;
mod target;
mod variables;
pub mod wasi;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use llathe_ir::link::c_name;

pub use console::{Access, Captured, Console, File, Report, Stream};
pub use entry::{Entry, EntryError};
pub use errno::Errno;
pub use guest::{Byte, Datum, Guest, Pointer};
pub use heap::Heap;
pub use linked::{Instance, Linked, WasmValue, pointer_size};
pub use literal::{float_text, quoted, read_float};
pub use stop::{Result, Stop, StopKind};
pub use target::Target;
pub use variables::{ERRNO_EXPORT, define_variables, initial_value};

/// A name, a [signature](Routine::signature) that ends in `.` if more arguments may follow, and what to do.
type Row = (&'static str, &'static str, fn(&mut Call<'_>) -> Result<Datum>);

/// Each table, and whether its routines do nothing but compute and use the memory that they are given.
const TABLES: [(&[Row], bool); 16] = [
    (allocator::ROUTINES, true),
    (strings::ROUTINES, true),
    (math::ROUTINES, true),
    (characters::ROUTINES, true),
    (characters::TABLE_ROUTINES, false),
    (stdio::ROUTINES, false),
    (streams::ROUTINES, false),
    (scan::ROUTINES, false),
    (numbers::ROUTINES, false),
    (fortified::ROUTINES, false),
    (errno::ROUTINES, false),
    (clock::ROUTINES, false),
    (process::ROUTINES, false),
    (entry::report::ROUTINES, false),
    (numba::ROUTINES, false),
    (quad::ROUTINES, false),
];

/// A function of the library.
#[derive(Clone, Copy)]
pub struct Routine {
    row: &'static Row,
    is_self_contained: bool,
    /// Whether the program has asked for glibc's version that reads numbers with `0b` before them.
    is_c23: bool,
}

impl Routine {
    /// The routine that a program imports under this name.
    pub fn named(name: &str) -> Option<Self> {
        let (name, is_c23) = (c_name(name), name.starts_with("__isoc23_"));
        TABLES.iter().find_map(|&(rows, is_self_contained)| {
            rows.iter().find(|row| row.0 == name).map(|row| Self { row, is_self_contained, is_c23 })
        })
    }

    /// Its name in C.
    pub fn name(self) -> &'static str {
        self.row.0
    }

    /// Whether it does nothing but compute and use the memory that it is given.
    pub fn is_self_contained(self) -> bool {
        self.is_self_contained
    }

    /// Whether more arguments may follow the fixed ones.
    pub fn is_variadic(self) -> bool {
        self.row.1.ends_with('.')
    }

    /// A letter for the result and one for each fixed parameter: `v`oid, `i`nt, `q` for `long long`, `z` for an
    /// integer whose size depends on the target, `f`loat, `d`ouble, `L` for a `long double` that is wider, `p`ointer,
    /// and `w` for a pointer or an `int`.
    pub fn signature(self) -> (u8, &'static [u8]) {
        let letters = self.row.1.trim_end_matches('.').as_bytes();
        (letters[0], &letters[1..])
    }

    /// Calls it with arguments that suit its signature. The last one of a variadic routine points to the further ones.
    pub fn call(self, library: &Library, guest: &mut dyn Guest, args: &[Datum]) -> Result<Datum> {
        (self.row.2)(&mut Call { routine: self, guest, library, args })
    }
}

/// What the library remembers of one program.
pub struct Library {
    /// What the program was compiled for.
    pub target: Target,
    /// When the program started.
    started: Duration,
    files: RefCell<files::Files>,
    /// Each function to call at the end, with its argument.
    exit_handlers: RefCell<Vec<(Pointer, Option<Pointer>)>>,
    random: Cell<u64>,
    /// The value of `errno`, as long as the program has no variable for it.
    errno: Cell<i32>,
    /// The address of `errno` for a program that asks a function for it.
    errno_block: Cell<Option<Pointer>>,
    /// What `strerror` has handed out.
    error_texts: RefCell<Vec<(&'static str, Pointer)>>,
    /// The list of the environment's variables, once the program has asked for it.
    environment: Cell<Option<Pointer>>,
    /// Where `strtok` goes on.
    token_rest: Cell<Pointer>,
    /// The tables of glibc's `<ctype.h>` that have been asked for.
    character_tables: [Cell<Option<Pointer>>; 3],
    /// The memory that an invoked function was given.
    watch: RefCell<entry::report::Watch>,
}

impl Library {
    /// The state of a program that starts at this time.
    pub fn new(target: Target, started: Duration) -> Self {
        Self {
            target,
            started,
            files: RefCell::default(),
            exit_handlers: RefCell::default(),
            random: Cell::default(),
            errno: Cell::default(),
            errno_block: Cell::default(),
            error_texts: RefCell::default(),
            environment: Cell::default(),
            token_rest: Cell::default(),
            character_tables: Default::default(),
            watch: RefCell::default(),
        }
    }

    /// Does what `exit` does before the program ends.
    pub fn finish(&self, guest: &mut dyn Guest) -> Result<()> {
        let next = || self.exit_handlers.borrow_mut().pop();
        while let Some((handler, argument)) = next() {
            guest.call(handler, argument.map(Datum::Pointer).as_slice())?;
        }
        self.save(guest.console())
    }

    /// Writes what the streams hold back. The program can no longer see a failure, so that is reported for it.
    fn save(&self, console: &mut dyn Console) -> Result<()> {
        let lost = |error: Errno| format!("cannot write a file that the program left open: {}", error.text());
        self.files.borrow_mut().drain_all().map_err(|error| Stop::new(StopKind::Engine, lost(error)))?;
        console.flush().map_err(files::cannot_print)
    }
}

/// One call of a routine.
struct Call<'a> {
    routine: Routine,
    guest: &'a mut dyn Guest,
    library: &'a Library,
    args: &'a [Datum],
}

impl Call<'_> {
    fn long(&self, index: usize) -> i64 {
        match self.args[index] {
            Datum::Int(number) => number,
            _ => 0,
        }
    }

    fn int(&self, index: usize) -> i32 {
        self.long(index) as i32
    }

    fn size(&self, index: usize) -> u64 {
        self.long(index) as u64 & u64::MAX >> (64 - 8 * self.word())
    }

    fn double(&self, index: usize) -> f64 {
        match self.args[index] {
            Datum::Float(number) => number,
            _ => 0.0,
        }
    }

    fn float(&self, index: usize) -> f32 {
        self.double(index) as f32
    }

    fn pointer(&self, index: usize) -> Pointer {
        match self.args[index] {
            Datum::Pointer(pointer) => pointer,
            Datum::Int(number) => Pointer::at(number as u64),
            _ => Pointer::NULL,
        }
    }

    fn string(&mut self, index: usize) -> Result<Vec<u8>> {
        self.guest.string(self.pointer(index))
    }

    /// Where the variadic arguments are. The one at `index` points to them, or is a `va_list`.
    fn arguments(&mut self, index: usize, is_list: bool) -> Result<Pointer> {
        if is_list { self.guest.arguments_of(self.pointer(index)) } else { Ok(self.pointer(index)) }
    }

    fn target(&self) -> Target {
        self.library.target
    }

    fn word(&self) -> u64 {
        self.target().word
    }
}

fn ok(result: impl Into<Datum>) -> Result<Datum> {
    Ok(result.into())
}

/// Whether the library has a function or variable of this name.
pub fn defines(name: &str) -> bool {
    initial_value(name).is_some() || Routine::named(name).is_some()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_differential_test_has_every_routine_of_wasi_libc() {
        let programs = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/libc")).unwrap();
        let text: String = programs.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        // Compilers write the calls of these, or wasi-libc lacks them.
        let is_exempt = |name: &str| ["_", "llathe.", "NRT_", "roundeven"].iter().any(|start| name.starts_with(start));
        let names = TABLES.iter().flat_map(|table| table.0).map(|row| row.0);
        let missing: Vec<&str> = names.filter(|name| !is_exempt(name) && !words.contains(name)).collect();
        assert_eq!(missing, [""; 0]);
    }
}
