//! The layout of a frame: the two functions, the promise, the index of the suspension, and then whatever needs a slot.

use std::ops::Range;

use llathe_ir::{Align, BinOp, Builder, CastOp, Context, Flags, Type, Value};

/// How many gaps are remembered for later slots to fill.
const MAX_GAPS: usize = 8;

/// A function that the frame points to. Its number is also what `coro.suspend` gives in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Resume = 0,
    Destroy = 1,
}

impl Part {
    pub(super) const ALL: [Self; 2] = [Self::Resume, Self::Destroy];

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Resume => ".resume",
            Self::Destroy => ".destroy",
        }
    }

    pub(super) fn slot(self, cx: &Context) -> Slot {
        Slot { offset: self as u64 * pointer_size(cx), align: cx.abi_align(Type::PTR) }
    }

    pub(super) fn load(self, b: &mut Builder<'_, '_>, handle: Value) -> Value {
        self.slot(b.ed.cx).load(b, handle, Type::PTR)
    }
}

fn pointer_size(cx: &Context) -> u64 {
    cx.alloc_size(Type::PTR).expect("a pointer has a size")
}

pub(super) fn promise_offset(cx: &Context, align: Align) -> u64 {
    (2 * pointer_size(cx)).next_multiple_of(align.bytes())
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub offset: u64,
    pub align: Align,
}

impl Slot {
    pub(super) fn load(self, b: &mut Builder<'_, '_>, frame: Value, ty: Type) -> Value {
        let address = b.field_address(frame, self.offset);
        b.load(ty, address, self.align)
    }

    pub(super) fn store(self, b: &mut Builder<'_, '_>, frame: Value, value: Value) {
        let address = b.field_address(frame, self.offset);
        b.store(value, address, self.align);
    }

    /// The first address in the slot that has this alignment.
    pub(super) fn address(self, b: &mut Builder<'_, '_>, frame: Value, align: Align) -> Value {
        let (cx, start) = (b.ed.cx, b.field_address(frame, self.offset));
        if align <= self.align {
            return start;
        }
        let ty = cx.index_type(Type::PTR);
        let number = b.cast(CastOp::PtrToInt, start, ty);
        let negated = b.binary(BinOp::Sub, cx.zero(ty), number);
        let padding = b.binary_imm(BinOp::And, negated, align.bytes() as i64 - 1);
        b.gep(Flags::empty(), Type::I8, start, &[padding])
    }
}

pub(super) struct Frame {
    end: u64,
    pub align: Align,
    /// The alignment that the frame's memory is sure to have, unless the coroutine asks for what it needs.
    guaranteed: Option<Align>,
    gaps: Vec<Range<u64>>,
}

impl Frame {
    pub(super) fn new(cx: &Context, allocator_align: Option<Align>, asks_for_align: bool) -> Self {
        let (end, align) = (2 * pointer_size(cx), cx.abi_align(Type::PTR));
        let guaranteed = allocator_align.or(Align::new(end)).filter(|_| !asks_for_align);
        Self { end, align, guaranteed, gaps: Vec::new() }
    }

    /// This comes first, as handles find the promise by its alignment alone.
    pub(super) fn add_promise(&mut self, size: u64, align: Align) -> Slot {
        self.place(size, align)
    }

    /// A slot for an object. One that needs more alignment than the frame has gets room to align itself in.
    pub(super) fn add_object(&mut self, size: u64, align: Align) -> Slot {
        let given = self.limit(align);
        self.place(size.max(1).saturating_add(align.bytes() - given.bytes()), given)
    }

    /// A slot for a value, which may be less aligned than its type.
    pub(super) fn add_value(&mut self, cx: &Context, ty: Type) -> Option<Slot> {
        Some(self.place(cx.store_size(ty)?, self.limit(cx.abi_align(ty))))
    }

    /// `None` if no address space holds it.
    pub(super) fn size(&self, cx: &Context) -> Option<u64> {
        self.align.round_up(self.end).filter(|&size| size < 1 << (cx.data_layout().index_bits(0).min(64) - 1))
    }

    fn limit(&self, align: Align) -> Align {
        self.guaranteed.map_or(align, |most| most.min(align))
    }

    fn place(&mut self, size: u64, align: Align) -> Slot {
        self.align = self.align.max(align);
        let start_in = |room: &Range<u64>| align.round_up(room.start).unwrap_or(u64::MAX);
        if let Some(gap) = self.gaps.iter_mut().find(|gap| start_in(gap).saturating_add(size) <= gap.end) {
            let offset = start_in(gap);
            gap.start = offset + size;
            return Slot { offset, align };
        }
        let offset = start_in(&(self.end..u64::MAX));
        self.gaps.retain(|gap| !gap.is_empty());
        if offset > self.end && self.gaps.len() < MAX_GAPS {
            self.gaps.push(self.end..offset);
        }
        self.end = offset.saturating_add(size);
        Slot { offset, align }
    }
}
