//! The library for a compiled module, on any engine.

use std::cell::RefCell;
use std::time::Duration;

use llathe_ir::FloatKind;
use llathe_ir::eval::Float;
use rustc_hash::FxHashMap;

use crate::files::FIRST_HANDLE;
use crate::heap::{GRAIN, Heap};
use crate::stop::{Result, Stop, StopKind};
use crate::{Console, Datum, Guest, Library, Pointer, Routine, Target};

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

impl dyn Instance + '_ {
    /// The address of a range, which has to lie in memory.
    pub(crate) fn check(&mut self, start: u64, len: u64) -> Result<u32> {
        let is_inside = start.checked_add(len).is_some_and(|end| end <= self.memory_size());
        let trap = || Stop::new(StopKind::Trap, "the C library was given an address outside memory");
        is_inside.then_some(start as u32).ok_or_else(trap)
    }

    pub(crate) fn load(&mut self, start: u64, len: u64) -> Result<Vec<u8>> {
        let address = self.check(start, len)?;
        let mut bytes = vec![0; len as usize];
        self.read(address, &mut bytes);
        Ok(bytes)
    }

    pub(crate) fn store(&mut self, start: u64, bytes: &[u8]) -> Result<()> {
        self.check(start, bytes.len() as u64).map(|address| self.write(address, bytes))
    }
}

/// The library's state for one [`Instance`].
pub struct Linked {
    library: Library,
    heap: RefCell<Blocks>,
    errno: Option<Pointer>,
}

#[derive(Default)]
struct Blocks {
    heap: Heap,
    /// By the address that the program was given: the start and size of the block, and the size asked for.
    live: FxHashMap<u64, (u64, u64, u64)>,
}

impl Linked {
    /// The heap starts at `heap_base`. `triple` is what the module's section `llathe.source-target` holds, or else
    /// empty, `errno` what its export [`ERRNO_EXPORT`](super::ERRNO_EXPORT) gives, and `now` the console's time.
    pub fn new(heap_base: u32, triple: &str, errno: Option<u32>, now: Duration) -> Self {
        let heap = Heap::over(u64::from(heap_base).max(1).next_multiple_of(GRAIN)..FIRST_HANDLE.into());
        Self {
            library: Library::new(Target::new(triple, pointer_size(triple), false), now),
            heap: RefCell::new(Blocks { heap, ..Blocks::default() }),
            errno: errno.map(|address| Pointer::at(address.into())),
        }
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
        let rest = &mut args.iter().copied();
        // A `long double` is returned through a pointer that comes first.
        let sret = if result == b'L' { take(b'p', rest) } else { None };
        let letters = params.iter().chain(routine.is_variadic().then_some(&b'p'));
        let args: Option<Vec<Datum>> = letters.map(|&letter| take(letter, rest)).collect();
        let args = args.filter(|_| rest.next().is_none()).ok_or_else(wrong)?;
        let running = &mut Running { linked: self, instance };
        Ok(match (routine.call(&self.library, running, &args)?, sret) {
            (Datum::Wide(number), Some(Datum::Pointer(sret))) => {
                running.write(sret, &number.bits.to_le_bytes()).map(|()| WasmValue::I64(0))?
            }
            (Datum::Wide(_), _) => return Err(wrong()),
            (Datum::Float(number), _) if result == b'f' => WasmValue::F32(number as f32),
            (Datum::Float(number), _) => WasmValue::F64(number),
            (Datum::Int(number), _) => WasmValue::I64(number),
            (Datum::Pointer(pointer), _) => WasmValue::I64(pointer.address as i64),
            (Datum::Order(order), _) => WasmValue::I64(order.into()),
        })
    }

    /// Does what is due when `main` has returned: runs the exit handlers and flushes the streams.
    ///
    /// # Errors
    ///
    /// If the program ends in a handler.
    pub fn finish(&self, instance: &mut dyn Instance) -> Result<()> {
        self.library.finish(&mut Running { linked: self, instance })
    }

    /// Flushes the streams of a program that has ended in another way.
    ///
    /// # Errors
    ///
    /// If one cannot be written.
    pub fn save(&self, console: &mut dyn Console) -> Result<()> {
        self.library.save(console)
    }
}

/// The bytes of a pointer in the memory of a module whose section `llathe.source-target` holds `triple`.
pub fn pointer_size(triple: &str) -> u64 {
    if triple.is_empty() || triple.starts_with("wasm32") { 4 } else { 8 }
}

/// The next argument, if it has the type that a letter of a signature stands for.
fn take(letter: u8, rest: &mut dyn Iterator<Item = WasmValue>) -> Option<Datum> {
    Some(match (letter, rest.next()?) {
        (b'p' | b'w', WasmValue::I32(address)) => Pointer::at((address as u32).into()).into(),
        (b'i' | b'z', WasmValue::I32(number)) => number.into(),
        (b'q' | b'z', WasmValue::I64(number)) => number.into(),
        (b'f', WasmValue::F32(number)) => number.into(),
        (b'd', WasmValue::F64(number)) => number.into(),
        (b'L', WasmValue::I64(low)) => {
            let WasmValue::I64(high) = rest.next()? else { return None };
            Float::new(FloatKind::Fp128, u128::from(high as u64) << 64 | u128::from(low as u64)).into()
        }
        _ => return None,
    })
}

struct Running<'a> {
    linked: &'a Linked,
    instance: &'a mut dyn Instance,
}

fn not_a_block() -> Stop {
    Stop::undefined("freeing a pointer that the allocator did not give, or has taken back")
}

impl Guest for Running<'_> {
    fn target(&self) -> Target {
        self.linked.library.target
    }

    fn console(&mut self) -> &mut dyn Console {
        self.instance.console()
    }

    fn read(&mut self, from: Pointer, len: u64) -> Result<Vec<u8>> {
        self.instance.load(from.address, len)
    }

    fn write(&mut self, to: Pointer, bytes: &[u8]) -> Result<()> {
        self.instance.store(to.address, bytes)
    }

    fn read_pointer(&mut self, from: Pointer) -> Result<Pointer> {
        Ok(Pointer::at((self as &mut dyn Guest).read_int(from, 4)? as u64))
    }

    fn read_address(&mut self, from: Pointer) -> Result<u64> {
        let word = self.target().word;
        Ok((self as &mut dyn Guest).read_int(from, word)? as u64)
    }

    fn write_pointer(&mut self, to: Pointer, pointer: Pointer) -> Result<()> {
        self.write(to, &pointer.address.to_le_bytes()[..self.target().word as usize])
    }

    fn copy(&mut self, to: Pointer, from: Pointer, len: u64, _: bool) -> Result<()> {
        let bytes = self.read(from, len)?;
        self.write(to, &bytes)
    }

    fn fill(&mut self, to: Pointer, byte: u8, len: u64) -> Result<()> {
        self.instance.check(to.address, len)?;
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

    fn errno_variable(&mut self) -> Result<Option<Pointer>> {
        Ok(self.linked.errno)
    }

    fn write_errno(&mut self, variable: Pointer, number: i32) -> Result<()> {
        self.write(variable, &number.to_le_bytes())
    }
}
