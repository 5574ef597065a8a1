//! What the C library needs from the program that calls it.

use llathe_ir::eval::Float;

use super::{Console, Target};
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
    /// A `long double` that has more bits than a `double`.
    Wide(Float),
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
pub(crate) trait Guest {
    fn target(&self) -> Target;
    fn console(&mut self) -> &mut dyn Console;
    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>>;
    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()>;
    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer>;
    /// All bits of a pointer, which may be a number.
    fn read_address(&mut self, from: Pointer) -> Result<u64> {
        Ok(self.read_pointer(from)?.address)
    }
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
    /// The variable `errno`, if the program uses one.
    fn errno_variable(&mut self) -> Result<Option<Pointer>>;
    /// Sets `errno`. Attributes do not forbid this, as a compiler may be told to ignore it.
    fn write_errno(&mut self, place: Pointer, number: i32) -> Result<()>;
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

    /// As [`string_within`](Self::string_within), for characters of `size` bytes.
    pub fn characters(&mut self, start: Pointer, size: u64, most: u64) -> Result<Vec<u32>> {
        let codes = (0..most).map(|index| self.read_int(start.plus(index * size), size).map(|code| code as u32));
        codes.take_while(|code| *code != Ok(0)).collect()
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
