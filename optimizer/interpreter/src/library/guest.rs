//! What the C library needs from the program that calls it, and from the system around that.

use std::io;

use crate::stop::{Result, Stop};
use crate::value::Provenance;

/// An address, which in the interpreter also knows its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pointer {
    pub address: u64,
    pub provenance: Provenance,
}

impl Pointer {
    pub const NULL: Self = Self::at(0);

    pub const fn at(address: u64) -> Self {
        Self { address, provenance: Provenance::NONE }
    }

    pub fn is_null(self) -> bool {
        self.address == 0
    }

    pub fn plus(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }
}

/// An argument or result of a routine. Integers are sign-extended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Datum {
    Int(i64),
    Float(f64),
    Pointer(Pointer),
    /// The result of a comparison, of which only the sign is specified.
    Order(std::cmp::Ordering),
}

macro_rules! data_from {
    ($($ty:ty: $value:pat => $datum:expr;)*) => {$(
        impl From<$ty> for Datum {
            fn from($value: $ty) -> Self {
                $datum
            }
        }
    )*};
}

data_from! {
    (): () => Self::Int(0);
    bool: truth => Self::Int(truth.into());
    i32: number => Self::Int(number.into());
    i64: number => Self::Int(number);
    u64: number => Self::Int(number as i64);
    usize: number => Self::Int(number as i64);
    f64: number => Self::Float(number);
    f32: number => Self::Float(number.into());
    Pointer: pointer => Self::Pointer(pointer);
    Option<Pointer>: pointer => Self::Pointer(pointer.unwrap_or_default());
    std::cmp::Ordering: order => Self::Order(order);
}

/// The sizes and byte order of a program's target.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    /// The bytes of a pointer, a `size_t` and a `long`.
    pub word: u64,
    pub big_endian: bool,
    pub long_double: llathe_ir::FloatKind,
}

/// A running program: interpreted, or compiled to WebAssembly.
pub(crate) trait Guest {
    fn target(&self) -> Target;
    fn console(&mut self) -> &mut dyn Console;
    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>>;
    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()>;
    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer>;
    fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Result<()>;
    fn copy(&mut self, to: Pointer, from: Pointer, len: u64, may_overlap: bool) -> Result<()>;
    fn fill(&mut self, to: Pointer, byte: u8, len: u64) -> Result<()>;
    /// `None` if there is no room.
    fn allocate(&mut self, size: u64, align: u64) -> Result<Option<Pointer>>;
    fn block_size(&mut self, block: Pointer) -> Result<u64>;
    fn free(&mut self, block: Pointer) -> Result<()>;
    /// Calls a function of the program. One without a result gives zero.
    fn call(&mut self, function: Pointer, args: &[Datum]) -> Result<i32>;
    /// Where the next argument of a `va_list` is, given the list as a function is passed it.
    fn arguments_of(&mut self, list: Pointer) -> Result<Pointer>;
}

impl dyn Guest + '_ {
    pub fn read_int(&mut self, from: Pointer, len: u64) -> Result<u128> {
        let mut bytes = self.read(from, len)?;
        if !self.target().big_endian {
            bytes.reverse();
        }
        Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    pub fn write_int(&mut self, to: Pointer, len: u64, number: u128) -> Result<()> {
        let bytes = &mut number.to_le_bytes()[..len as usize];
        if self.target().big_endian {
            bytes.reverse();
        }
        self.write(to, bytes)
    }

    pub fn byte(&mut self, from: Pointer) -> Result<u8> {
        Ok(self.read(from, 1)?[0])
    }

    /// The bytes before the terminator, or the first `most` of them.
    pub fn string_within(&mut self, start: Pointer, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < most {
            match self.byte(start.plus(bytes.len() as u64))? {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    pub fn string(&mut self, start: Pointer) -> Result<Vec<u8>> {
        self.string_within(start, u64::MAX)
    }

    pub fn write_string(&mut self, to: Pointer, bytes: &[u8]) -> Result<()> {
        self.write(to, &[bytes, &[0]].concat())
    }

    pub fn allocate_or_stop(&mut self, size: u64) -> Result<Pointer> {
        self.allocate(size, crate::heap::GRAIN)?.ok_or_else(|| Stop::limit("memory"))
    }
}

/// A standard stream that a program writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output,
    /// Standard error.
    Error,
}

/// A program's standard streams, and the files that it may reach. By default it has no input, files or clock.
pub trait Console {
    /// Takes what the program prints.
    ///
    /// # Errors
    ///
    /// An error ends the program.
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// The next piece of standard input, which is empty at its end.
    fn read(&mut self) -> Vec<u8> {
        Vec::new()
    }

    /// The contents of a file, if the program may read it.
    fn load(&mut self, _path: &str) -> Option<Vec<u8>> {
        None
    }

    /// Makes or replaces a file, and says whether the program may.
    fn save(&mut self, _path: &str, _bytes: &[u8]) -> bool {
        false
    }

    /// The time since the start of 1970.
    fn now(&mut self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}

/// A console that keeps what is printed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Captured {
    /// What is left of standard input.
    pub input: Vec<u8>,
    /// Standard output.
    pub output: Vec<u8>,
    /// Standard error.
    pub errors: Vec<u8>,
}

impl Console for Captured {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if stream == Stream::Output { &mut self.output } else { &mut self.errors }.extend(bytes);
        Ok(())
    }

    fn read(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.input)
    }
}
