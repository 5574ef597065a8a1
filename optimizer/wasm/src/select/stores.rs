//! Joins stores of constants to neighbouring bytes.

use smallvec::SmallVec;

use super::memory::MemOperand;
use super::{Address, Extension, Selector};
use crate::code::signed_leb_len;
use crate::ssa::Val;

/// About the bytes of a store and its address.
const STORE: u32 = 6;
/// How many stores are kept in view.
const WINDOW: usize = 16;

#[derive(Clone, Copy)]
struct Stored {
    inst: Val,
    memory: MemOperand,
    bytes: u32,
    bits: i64,
}

/// The stores of constants that may still be delayed: since them there have only been other stores through the same
/// base, to other bytes.
#[derive(Default)]
pub(super) struct RecentStores(SmallVec<[Stored; WINDOW]>);

impl RecentStores {
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Selector<'_> {
    /// Stores the low `bytes` bytes, a power of two, of a value.
    pub(super) fn store(&mut self, mut memory: MemOperand, offset: u32, mut bytes: u32, mut value: Val) {
        let Some(address) = memory.address.plus(offset.into()).filter(|_| !memory.volatile) else {
            self.store_as_it_is(memory, offset, bytes, value);
            return;
        };
        memory = MemOperand { address, align: memory.align.at_offset(offset.into()), ..memory };
        let mut recent = std::mem::take(&mut self.recent_stores.0);
        recent.retain(|other| {
            let Address { base, symbol, offset } = other.memory.address;
            let is_apart = offset + other.bytes <= address.offset || address.offset + bytes <= offset;
            (base, symbol) == (address.base, address.symbol) && is_apart
        });
        let mut stored = self.as_number(value).map(|bits| Stored { inst: 0, memory, bytes, bits });
        while let Some((index, both)) =
            stored.and_then(|it| (0..recent.len()).find_map(|at| Some((at, join(it, recent[at])?))))
        {
            self.out.cancel(recent.remove(index).inst);
            (memory, bytes, value) = (both.memory, both.bytes, self.number(both.bits, both.bytes == 8));
            stored = Some(both);
        }
        let inst = self.store_as_it_is(memory, 0, bytes, value);
        if recent.len() == WINDOW {
            recent.remove(0);
        }
        recent.extend(stored.map(|stored| Stored { inst, ..stored }));
        self.recent_stores.0 = recent;
    }
}

/// One store for two of the same size, if they are neighbours and that is shorter.
fn join(a: Stored, b: Stored) -> Option<Stored> {
    let (low, high) = if a.memory.address.offset < b.memory.address.offset { (a, b) } else { (b, a) };
    if a.bytes != b.bytes || a.bytes > 4 || low.memory.address.offset + a.bytes != high.memory.address.offset {
        return None;
    }
    let width = 8 * a.bytes;
    let bits = Extension::Sign.apply(Extension::Zero.apply(low.bits, width) | high.bits << width, 2 * width);
    let is_shorter = signed_leb_len(bits) < signed_leb_len(a.bits) + signed_leb_len(b.bits) + STORE;
    is_shorter.then_some(Stored { bytes: 2 * a.bytes, bits, ..low })
}
