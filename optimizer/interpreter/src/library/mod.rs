//! The common part of the C library, and Numba's reference counting.
//!
//! Each routine is written once, against a `Guest`. The interpreter is one, and [`Linked`] makes one of any engine
//! that runs a compiled module. The locale is "C", and no routine sets `errno`.

mod allocator;
mod characters;
mod files;
mod format;
mod guest;
mod linked;
mod math;
mod numba;
mod process;
mod quad;
mod scan;
mod stdio;
mod strings;

use std::cell::{Cell, RefCell};

pub use guest::{Captured, Console, Stream};
pub(crate) use guest::{Datum, Guest, Pointer, Target};
pub use linked::{Instance, Linked, WasmValue};

use crate::stop::Result;

/// A name, a signature and what to do. The signature has a letter for the result and one for each parameter, then
/// `.` if more may follow: `v`oid, `i`nt, `q` for `long long`, `z` for `long` and `size_t`, `f`loat, `d`ouble and
/// `p`ointer.
type Row = (&'static str, &'static str, fn(&mut Call<'_>) -> Result<Datum>);

/// Each table, and whether its routines do nothing but compute and use the memory that they are given.
const TABLES: [(&[Row], bool); 10] = [
    (allocator::ROUTINES, true),
    (strings::ROUTINES, true),
    (math::ROUTINES, true),
    (characters::ROUTINES, true),
    (characters::TABLE_ROUTINES, false),
    (stdio::ROUTINES, false),
    (scan::ROUTINES, false),
    (process::ROUTINES, false),
    (numba::ROUTINES, false),
    (quad::ROUTINES, false),
];

/// A function of the library.
#[derive(Clone, Copy)]
pub struct Routine {
    row: &'static Row,
    is_self_contained: bool,
}

impl Routine {
    /// The routine that a program imports under this name.
    pub fn named(name: &str) -> Option<Self> {
        // glibc's headers rename some functions.
        let name = ["__isoc99_", "__isoc23_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        TABLES.iter().find_map(|&(rows, is_self_contained)| {
            rows.iter().find(|row| row.0 == name).map(|row| Self { row, is_self_contained })
        })
    }

    pub(crate) fn name(self) -> &'static str {
        self.row.0
    }

    pub(crate) fn is_self_contained(self) -> bool {
        self.is_self_contained
    }

    pub(crate) fn is_variadic(self) -> bool {
        self.row.1.ends_with('.')
    }

    /// The letters of the result and of the fixed parameters.
    pub(crate) fn signature(self) -> (u8, &'static [u8]) {
        let letters = self.row.1.trim_end_matches('.').as_bytes();
        (letters[0], &letters[1..])
    }

    /// The last argument of a variadic routine points to the further ones.
    pub(crate) fn call(self, library: &Library, guest: &mut dyn Guest, args: &[Datum]) -> Result<Datum> {
        (self.row.2)(&mut Call { guest, library, args })
    }
}

/// What the library remembers of one program.
#[derive(Default)]
pub(crate) struct Library {
    files: RefCell<files::Files>,
    /// Each function to call at the end, with its argument.
    exit_handlers: RefCell<Vec<(Pointer, Option<Pointer>)>>,
    random: Cell<u64>,
    errno: Cell<Option<Pointer>>,
    /// Where `strtok` goes on.
    token_rest: Cell<Pointer>,
    /// The tables of glibc's `<ctype.h>` that have been asked for.
    character_tables: [Cell<Option<Pointer>>; 3],
}

impl Library {
    /// Does what `exit` does before the program ends.
    pub fn finish(&self, guest: &mut dyn Guest) -> Result<()> {
        let next = || self.exit_handlers.borrow_mut().pop();
        while let Some((handler, argument)) = next() {
            guest.call(handler, argument.map(Datum::Pointer).as_slice())?;
        }
        self.files.borrow_mut().flush_all(guest.console());
        Ok(())
    }
}

/// One call of a routine.
struct Call<'a> {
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
            _ => Pointer::NULL,
        }
    }

    fn string(&mut self, index: usize) -> Result<Vec<u8>> {
        self.guest.string(self.pointer(index))
    }

    fn word(&self) -> u64 {
        self.guest.target().word
    }
}

fn ok(result: impl Into<Datum>) -> Result<Datum> {
    Ok(result.into())
}

/// The value that a variable of the library starts with.
pub(crate) fn first_value(name: &str) -> Option<u32> {
    match name {
        "stdin" | "__stdinp" => Some(files::STANDARD_INPUT),
        "stdout" | "__stdoutp" => Some(files::STANDARD_OUTPUT),
        "stderr" | "__stderrp" => Some(files::STANDARD_ERROR),
        "errno" | "__dso_handle" => Some(0),
        _ => None,
    }
}

pub(crate) fn defines(name: &str) -> bool {
    first_value(name).is_some() || Routine::named(name).is_some()
}

/// Defines the library's variables that a module only declares: `stdin`, `stdout`, `stderr` and `errno`.
pub fn define_variables(module: &mut llathe_ir::Module) {
    use llathe_ir::{CastOp, Flags, GlobalKind, Op, Type, fold};
    let cx = &mut module.cx;
    let declared = cx.globals().filter(|(_, data)| data.is_declaration() && data.as_variable().is_some());
    let values = declared.filter_map(|(id, data)| {
        let (number, ty) = (first_value(&cx.global_name(id))?, data.value_type);
        let handle =
            || fold::operation(cx, Op::Cast(CastOp::IntToPtr), Flags::empty(), ty, &[cx.int(Type::I32, number.into())]);
        Some((id, if number > 0 && ty.is_ptr() { handle()? } else { cx.zero(ty) }))
    });
    for (id, value) in values.collect::<Vec<_>>() {
        let data = cx.global_mut(id);
        data.linkage = llathe_ir::Linkage::External;
        if let GlobalKind::Variable(variable) = &mut data.kind {
            variable.initializer = Some(value);
        }
    }
}
