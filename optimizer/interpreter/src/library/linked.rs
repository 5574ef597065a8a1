//! The library for a compiled module, on any engine.

use std::cell::RefCell;

use llathe_ir::FloatKind;
use rustc_hash::FxHashMap;

use super::{Console, Datum, Guest, Library, Pointer, Routine, Target};
use crate::heap::{GRAIN, Heap};
use crate::stop::{Result, Stop, StopKind};

const PAGE: u64 = 1 << 16;

/// A number as WebAssembly passes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum WasmValue {
    I32(i32),
    I64(i64),
    F32(f32),
    F64(f64),
}

/// A running module, as its engine shows it.
pub trait Instance {
    /// The bytes of its memory.
    fn memory_size(&mut self) -> u64;
    /// Adds pages of 64 KiB to its memory, and says whether it could.
    fn grow(&mut self, pages: u32) -> bool;
    /// Fills `bytes` from memory. The range has been checked.
    fn read(&mut self, address: u32, bytes: &mut [u8]);
    /// Writes to memory. The range has been checked.
    fn write(&mut self, address: u32, bytes: &[u8]);
    /// Calls an entry of its table, giving each parameter the type that the entry has for it.
    ///
    /// # Errors
    ///
    /// If there is no such function, or it does not return.
    fn call(&mut self, index: u32, args: &[i64]) -> Result<i32>;
    /// Its streams and files.
    fn console(&mut self) -> &mut dyn Console;
}

/// The library's state for one [`Instance`].
pub struct Linked {
    library: Library,
    heap: RefCell<Blocks>,
    word: u64,
}

#[derive(Default)]
struct Blocks {
    heap: Heap,
    /// By the address that the program was given: the start and size of the block, and the size asked for.
    live: FxHashMap<u64, (u64, u64, u64)>,
}

impl Linked {
    /// The heap starts at `heap_base`. `pointer_bytes` is the size of a pointer in memory, which is 8 in a module
    /// that was retargeted from a 64-bit target.
    pub fn new(heap_base: u32, pointer_bytes: u8) -> Self {
        let heap = Heap::over(u64::from(heap_base).max(1).next_multiple_of(GRAIN)..1 << 32);
        let heap = RefCell::new(Blocks { heap, ..Blocks::default() });
        Self { library: Library::default(), heap, word: pointer_bytes.clamp(4, 8).into() }
    }

    /// Serves a call of an import. The caller converts the result to the import's type.
    ///
    /// # Errors
    ///
    /// If the program ends in this call.
    pub fn call(&self, routine: Routine, instance: &mut dyn Instance, args: &[WasmValue]) -> Result<WasmValue> {
        let (result, params) = routine.signature();
        let wrong =
            || Stop::undefined(format!("`{}` is called with other types than the C library gives it", routine.name()));
        if args.len() != params.len() + usize::from(routine.is_variadic()) {
            return Err(wrong());
        }
        let datum = |(&letter, &arg): (&u8, &WasmValue)| match (letter, arg) {
            (b'p', WasmValue::I32(address)) => Ok(Pointer::at((address as u32).into()).into()),
            (b'i' | b'z', WasmValue::I32(number)) => Ok(number.into()),
            (b'q' | b'z', WasmValue::I64(number)) => Ok(number.into()),
            (b'f', WasmValue::F32(number)) => Ok(number.into()),
            (b'd', WasmValue::F64(number)) => Ok(number.into()),
            _ => Err(wrong()),
        };
        let args: Vec<Datum> = params.iter().chain(b"p").zip(args).map(datum).collect::<Result<_>>()?;
        Ok(match routine.call(&self.library, &mut Running { linked: self, instance }, &args)? {
            Datum::Float(number) if result == b'f' => WasmValue::F32(number as f32),
            Datum::Float(number) => WasmValue::F64(number),
            Datum::Int(number) => WasmValue::I64(number),
            Datum::Pointer(pointer) => WasmValue::I64(pointer.address as i64),
            Datum::Order(order) => WasmValue::I64(order as i64),
        })
    }

    /// Does what is due when `main` has returned: runs the exit handlers and saves the files.
    ///
    /// # Errors
    ///
    /// If the program ends in a handler.
    pub fn finish(&self, instance: &mut dyn Instance) -> Result<()> {
        self.library.finish(&mut Running { linked: self, instance })
    }
}

struct Running<'a> {
    linked: &'a Linked,
    instance: &'a mut dyn Instance,
}

impl Running<'_> {
    fn check(&mut self, start: Pointer, len: u64) -> Result<u32> {
        let is_inside = start.address.checked_add(len).is_some_and(|end| end <= self.instance.memory_size());
        let trap = || Stop::new(StopKind::Trap, "the C library was given an address outside memory");
        is_inside.then_some(start.address as u32).ok_or_else(trap)
    }
}

fn not_a_block() -> Stop {
    Stop::undefined("freeing a pointer that the allocator did not give, or has taken back")
}

impl Guest for Running<'_> {
    fn target(&self) -> Target {
        Target { word: self.linked.word, big_endian: false, long_double: FloatKind::Fp128 }
    }

    fn console(&mut self) -> &mut dyn Console {
        self.instance.console()
    }

    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>> {
        let address = self.check(from, len)?;
        let mut bytes = vec![0; len as usize];
        self.instance.read(address, &mut bytes);
        Ok(bytes)
    }

    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()> {
        self.check(to, bytes.len() as u64).map(|address| self.instance.write(address, bytes))
    }

    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer> {
        Ok(Pointer::at((self as &mut dyn Guest).read_int(from, 4)? as u64))
    }

    fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Result<()> {
        self.write(to, &pointer.address.to_le_bytes()[..self.linked.word as usize])
    }

    fn copy(&mut self, to: Pointer, from: Pointer, len: u64, _: bool) -> Result<()> {
        let bytes = self.read(from, len)?;
        self.write(to, &bytes)
    }

    fn fill(&mut self, to: Pointer, byte: u8, len: u64) -> Result<()> {
        self.check(to, len)?;
        self.write(to, &vec![byte; len as usize])
    }

    fn allocate(&mut self, size: u64, align: u64) -> Result<Option<Pointer>> {
        let blocks = &mut *self.linked.heap.borrow_mut();
        let (room, fresh) = (size.saturating_add(align - GRAIN), blocks.heap.fresh.clone());
        let Some(start) = blocks.heap.take(room) else { return Ok(None) };
        let missing = blocks.heap.fresh.start.saturating_sub(self.instance.memory_size()).div_ceil(PAGE);
        if missing > 0 && !self.instance.grow(missing as u32) {
            blocks.heap.fresh = fresh;
            return Ok(None);
        }
        blocks.live.insert(start.next_multiple_of(align), (start, room, size));
        Ok(Some(Pointer::at(start.next_multiple_of(align))))
    }

    fn block_size(&mut self, block: Pointer) -> Result<u64> {
        self.linked.heap.borrow().live.get(&block.address).map(|block| block.2).ok_or_else(not_a_block)
    }

    fn free(&mut self, block: Pointer) -> Result<()> {
        let blocks = &mut *self.linked.heap.borrow_mut();
        blocks
            .live
            .remove(&block.address)
            .map(|(start, room, _)| blocks.heap.release(start, room))
            .ok_or_else(not_a_block)
    }

    fn call(&mut self, function: Pointer, args: &[Datum]) -> Result<i32> {
        let number = |arg: &Datum| match *arg {
            Datum::Pointer(pointer) => pointer.address as i64,
            Datum::Int(number) => number,
            _ => 0,
        };
        self.instance.call(function.address as u32, &args.iter().map(number).collect::<Vec<_>>())
    }

    fn arguments_of(&mut self, list: Pointer) -> Result<Pointer> {
        Ok(list)
    }
}
