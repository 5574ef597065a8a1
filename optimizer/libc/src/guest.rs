//! What the C library needs from the program that calls it.

use llathe_ir::eval::Float;

use crate::stop::{Result, Stop};
use crate::{Console, Target};

/// An address, which in the interpreter also knows its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pointer {
    /// Its bits.
    pub address: u64,
    /// What the guest knows of its object, or zero. The library only passes that on.
    pub provenance: u32,
}

impl Pointer {
    pub(crate) const NULL: Self = Self::at(0);

    pub(crate) const fn at(address: u64) -> Self {
        Self { address, provenance: 0 }
    }

    pub(crate) fn is_null(self) -> bool {
        self.address == 0
    }

    /// The pointer so many bytes further into the same object.
    pub fn plus(self, bytes: u64) -> Self {
        Self { address: self.address.wrapping_add(bytes), ..self }
    }
}

/// A byte of memory, with what only an interpreter knows of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Byte {
    /// Its value.
    pub bits: u8,
    /// The bits that are `undef` instead.
    pub undef: u8,
    /// Whether it is poison instead.
    pub is_poison: bool,
}

/// An argument or result of a routine. Integers are sign-extended.
#[derive(Clone, Copy, Debug)]
pub enum Datum {
    /// An integer.
    Int(i64),
    /// A `float` or a `double`.
    Float(f64),
    /// A `long double` that has more bits than a `double`.
    Wide(Float),
    /// A pointer.
    Pointer(Pointer),
    /// The result of a comparison, of which only the sign is specified.
    Order(i32),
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
    Float: number => Self::Wide(number);
}

/// A running program: interpreted, or compiled to WebAssembly.
pub trait Guest {
    /// What it was compiled for.
    fn target(&self) -> Target;
    /// Its streams and files.
    fn console(&mut self) -> &mut dyn Console;
    /// The `len` bytes at `from`.
    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>>;
    /// As [`read`](Self::read), where poison is no fault.
    fn peek(&mut self, from: Pointer, len: u64) -> Result<Vec<Byte>> {
        Ok(self.read(from, len)?.into_iter().map(|bits| Byte { bits, ..Byte::default() }).collect())
    }
    /// Stores bytes.
    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()>;
    /// Loads a pointer.
    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer>;
    /// All bits of a pointer, which may be a number.
    fn read_address(&mut self, from: Pointer) -> Result<u64> {
        Ok(self.read_pointer(from)?.address)
    }
    /// Stores a pointer.
    fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Result<()>;
    /// Does `memmove` or `memcpy`.
    fn copy(&mut self, to: Pointer, from: Pointer, len: u64, may_overlap: bool) -> Result<()>;
    /// Does `memset`.
    fn fill(&mut self, to: Pointer, byte: u8, len: u64) -> Result<()>;
    /// A new block of the heap, or `None` if there is no room.
    fn allocate(&mut self, size: u64, align: u64) -> Result<Option<Pointer>>;
    /// The size that was asked for when a block was allocated.
    fn block_size(&mut self, block: Pointer) -> Result<u64>;
    /// Takes back a block.
    fn free(&mut self, block: Pointer) -> Result<()>;
    /// Calls a function of the program. One without a result gives zero.
    fn call(&mut self, function: Pointer, args: &[Datum]) -> Result<i32>;
    /// Where the next argument of a `va_list` is, given the list as a function is passed it.
    fn arguments_of(&mut self, list: Pointer) -> Result<Pointer>;
    /// The variable `errno`, if the program uses one.
    fn errno_variable(&mut self) -> Result<Option<Pointer>>;
    /// Sets `errno`. Attributes do not forbid this, as a compiler may be told to ignore it.
    fn write_errno(&mut self, variable: Pointer, number: i32) -> Result<()>;
}

impl dyn Guest + '_ {
    pub(crate) fn read_int(&mut self, from: Pointer, len: u64) -> Result<u128> {
        let mut bytes = self.read(from, len)?;
        if !self.target().big_endian {
            bytes.reverse();
        }
        Ok(bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte)))
    }

    pub(crate) fn write_int(&mut self, to: Pointer, len: u64, number: u128) -> Result<()> {
        let bytes = &mut number.to_le_bytes()[..len as usize];
        if self.target().big_endian {
            bytes.reverse();
        }
        self.write(to, bytes)
    }

    pub(crate) fn byte(&mut self, from: Pointer) -> Result<u8> {
        Ok(self.read(from, 1)?[0])
    }

    /// The bytes before the terminator, or the first `most` of them.
    pub(crate) fn string_within(&mut self, start: Pointer, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while (bytes.len() as u64) < most {
            match self.byte(start.plus(bytes.len() as u64))? {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(bytes)
    }

    /// As [`string_within`](Self::string_within), for characters of `size` bytes.
    pub(crate) fn characters(&mut self, start: Pointer, size: u64, most: u64) -> Result<Vec<u32>> {
        let codes = (0..most).map(|index| self.read_int(start.plus(index * size), size).map(|code| code as u32));
        codes.take_while(|code| *code != Ok(0)).collect()
    }

    pub(crate) fn string(&mut self, start: Pointer) -> Result<Vec<u8>> {
        self.string_within(start, u64::MAX)
    }

    pub(crate) fn write_string(&mut self, to: Pointer, bytes: &[u8]) -> Result<()> {
        self.write(to, &[bytes, &[0]].concat())
    }

    pub(crate) fn allocate_or_stop(&mut self, size: u64) -> Result<Pointer> {
        self.allocate(size, crate::heap::GRAIN)?.ok_or_else(|| Stop::limit("memory"))
    }
}
