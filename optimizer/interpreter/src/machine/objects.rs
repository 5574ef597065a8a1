//! Making, finding and ending the objects of a run.

use std::rc::Rc;

use llathe_ir::{Function, Inst, Intrinsic, Op, Type};
use llathe_libc::{Pointer, Result, Stop};

use super::{Machine, Mode};
use crate::memory::{Fill, Kind, Lifetime, Object};
use crate::value::{Provenance, Shape, Val, Word, unsupported_type};

/// The bytes that the records of one object count as.
const OVERHEAD: u64 = 32;

impl<'m> Machine<'m> {
    /// An object by its own number. In a program, one that has ended is gone.
    pub fn object(&self, id: Provenance) -> Option<&Object> {
        self.objects.get(&id).or_else(|| self.world.object(id)).map(|object| &**object)
    }

    pub(super) fn object_mut(&mut self, id: Provenance) -> &mut Object {
        let from_world = || self.world.object(id).expect("the object has been found before").clone();
        Rc::make_mut(self.objects.entry(id).or_insert_with(from_world))
    }

    /// The object that a pointer was derived from, or else the one at its address.
    pub(super) fn object_of(&self, pointer: &Word) -> Provenance {
        if pointer.provenance != Provenance::NONE {
            return self.tags.object(pointer.provenance);
        }
        let address = pointer.low();
        self.shared_slots.iter().for_each(|shared| shared.note_lookup(address));
        let id = match self.blocks.partition_point(|block| block.0 <= address).checked_sub(1) {
            Some(index) => self.blocks[index].1,
            None => self.world.object_near(address),
        };
        let is_there = |object: &Object| object.offset_of(address, 0).is_some() && !self.is_unsettled(id);
        if self.object(id).is_some_and(is_there) { id } else { Provenance::NONE }
    }

    /// Whether nothing may be concluded from the address of what `provenance` reaches.
    pub(super) fn is_unsettled(&self, provenance: Provenance) -> bool {
        self.mode == Mode::All && self.object(self.tags.object(provenance)).is_some_and(|object| object.movable)
    }

    /// Makes an object of this run. Its address has its alignment and no more, so that a false claim of more shows.
    pub(super) fn allocate(&mut self, mut object: Object, pointer: Type) -> Result<Word> {
        let too_much = || Stop::limit("memory");
        let in_use = self.bytes_in_use.saturating_add(object.size).saturating_add(OVERHEAD);
        if in_use > self.limits.memory || self.next_object == Provenance::FIRST_TAG {
            return Err(too_much());
        }
        let start = self.heap.take(block_size(&object)).ok_or_else(too_much)?;
        let (id, width) = (Provenance(self.next_object), Shape::of(self.cx, pointer)?.width);
        (self.bytes_in_use, self.next_object) = (in_use, id.0 + 1);
        object.address = start.next_multiple_of(2 * object.align) + object.align;
        match self.blocks.binary_search_by_key(&start, |block| block.0) {
            Ok(index) => self.blocks[index].1 = id,
            Err(_) => self.blocks.push((start, id)),
        }
        let address = object.address;
        self.objects.insert(id, Rc::new(object));
        fitting_pointer(width, address, id)
    }

    /// Ends an object's lifetime.
    pub(super) fn release(&mut self, id: Provenance) {
        if self.mode == Mode::Program
            && let Some(object) = self.objects.remove(&id)
        {
            let index = self.blocks.partition_point(|block| block.0 <= object.address) - 1;
            self.heap.release(self.blocks[index].0, block_size(&object));
            self.bytes_in_use -= object.size + OVERHEAD;
        } else if self.mode != Mode::Program {
            let object = self.object_mut(id);
            object.lifetime = Lifetime::Freed;
            object.reset(Fill::Undef);
        }
    }

    pub(super) fn stack_slot(&mut self, size: u64, align: u64, pointer: Type) -> Result<Word> {
        let slot = self.allocate(Object::new(Kind::Stack, size, align, Fill::Undef), pointer)?;
        self.slots.push(slot.provenance);
        Ok(slot)
    }

    pub(super) fn release_slots(&mut self, kept: usize) {
        while self.slots.len() > kept
            && let Some(id) = self.slots.pop()
        {
            self.release(id);
        }
    }

    pub(super) fn alloca(&mut self, f: Function<'m>, inst: Inst) -> Result<Val> {
        let Op::Alloca { allocated, align, in_alloca: false, swift_error: false } = f.op(inst) else {
            return Err(Stop::unsupported("`inalloca` or `swifterror`"));
        };
        let count = self.get(f.operand(inst, 0))?;
        let count = self.definite(count, "a stack slot whose size is")?.bits.to_u64().unwrap_or(u64::MAX);
        let size = self.cx.alloc_size(allocated).ok_or_else(unsupported_type)?.saturating_mul(count);
        let has_markers = f.users(inst).any(|user| f.intrinsic(user) == Some(Intrinsic::LifetimeStart));
        let shared = if has_markers { self.shared_slot(f, inst, size, align.bytes())? } else { None };
        let slot = shared.map_or_else(|| self.stack_slot(size, align.bytes(), f.result_type(inst)), Ok)?;
        if has_markers {
            self.object_mut(slot.provenance).lifetime = Lifetime::Dead;
        }
        Ok(slot.into())
    }

    pub(super) fn mark_lifetime(&mut self, slot: &Val, lifetime: Lifetime) {
        let Some(id) = slot.as_word().map(|pointer| self.object_of(pointer)) else { return };
        if self.object(id).is_some_and(|object| object.kind == Kind::Stack && object.lifetime != Lifetime::Freed) {
            let object = self.object_mut(id);
            object.lifetime = lifetime;
            object.reset(Fill::Undef);
        }
    }

    /// The object that `free` or `realloc` is given.
    pub(super) fn heap_block(&self, block: Pointer) -> Result<(Provenance, u64)> {
        let pointer = &Word::pointer(64, block.address, Provenance(block.provenance));
        let id = self.object_of(pointer);
        match self.object(id).filter(|object| object.lifetime == Lifetime::Live) {
            Some(object) if object.freeable && object.address == pointer.low() => Ok((id, object.size)),
            None if id != Provenance::NONE => Err(Stop::undefined("freeing memory that is already gone")),
            _ => Err(Stop::undefined("freeing a pointer that the allocator did not give")),
        }
    }

    /// A pointer as text.
    pub fn show_pointer(&self, pointer: &Word) -> String {
        let id = self.object_of(pointer);
        match self.object(id).map(|object| (object, pointer.low().wrapping_sub(object.address) as i64)) {
            _ if pointer.bits.is_zero() => "null".into(),
            Some((object, 0)) => object.describe(id),
            Some((object, offset)) => format!("{}{offset:+}", object.describe(id)),
            None => format!("{:#x}", pointer.low()),
        }
    }

    pub fn show(&self, value: &Val) -> String {
        value.show(&|pointer| self.show_pointer(pointer))
    }
}

/// Room to align an object, and a gap after it, so that the end of one is never the start of another.
fn block_size(object: &Object) -> u64 {
    object.size + 3 * object.align + 1
}

pub(super) fn fitting_pointer(width: u32, address: u64, id: Provenance) -> Result<Word> {
    let pointer = Word::pointer(width, address, id);
    if pointer.low() == address { Ok(pointer) } else { Err(Stop::unsupported("address spaces of different sizes")) }
}
