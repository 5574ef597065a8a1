//! Finds which bytes of an alloca each instruction touches.

use llathe_ir::{Function, Inst, Intrinsic, Op, Sort, Type, Use, Value};

/// How an instruction touches its bytes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Touch {
    Load(Type),
    Store(Type),
    /// A `memset` with this byte.
    Fill(Value),
    /// A `memcpy` or `memmove` from elsewhere.
    CopyIn,
    /// A `memcpy` or `memmove` to elsewhere.
    CopyOut,
}

#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub inst: Inst,
    pub start: u64,
    pub end: u64,
    pub touch: Touch,
}

/// Everything that refers to an alloca.
#[derive(Default)]
pub(super) struct Uses {
    pub slices: Vec<Slice>,
    pub lifetime_markers: Vec<Inst>,
    /// Assumptions about its address, and copies of no bytes.
    pub droppable: Vec<Inst>,
    /// The addresses computed from it, each after its base.
    pub addresses: Vec<Inst>,
}

/// Why the uses of an alloca are not all slices.
pub(super) enum Obstacle {
    /// Its address escapes, or an access is volatile, out of bounds or at an unknown offset.
    Opaque,
    /// These aggregate loads and stores, phis and selects are in the way, and nothing else is.
    Hidden(Vec<Inst>),
}

pub(super) fn collect(f: Function<'_>, alloca: Inst) -> Result<Uses, Obstacle> {
    let size = f.alloca_size(alloca).ok_or(Obstacle::Opaque)?;
    let mut walk = Walk { f, size, uses: Uses::default(), hidden: Vec::new(), work: smallvec::smallvec![(alloca, 0)] };
    while let Some((pointer, offset)) = walk.work.pop() {
        for site in f.uses(pointer) {
            walk.visit(site, offset).ok_or(Obstacle::Opaque)?;
        }
    }
    // A copy within the alloca would have to be cut at the boundaries of both its ends.
    let is_copy = |slice: &&Slice| matches!(slice.touch, Touch::CopyIn | Touch::CopyOut);
    let mut copies: Vec<Inst> = walk.uses.slices.iter().filter(is_copy).map(|slice| slice.inst).collect();
    copies.sort_values();
    if copies.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(Obstacle::Opaque);
    }
    if walk.hidden.is_empty() { Ok(walk.uses) } else { Err(Obstacle::Hidden(walk.hidden)) }
}

struct Walk<'a> {
    f: Function<'a>,
    size: u64,
    uses: Uses,
    hidden: Vec<Inst>,
    work: smallvec::SmallVec<[(Inst, i64); 8]>,
}

impl Walk<'_> {
    fn visit(&mut self, Use { user, index }: Use, offset: i64) -> Option<()> {
        let (f, cx) = (self.f, self.f.cx);
        match f.op(user) {
            Op::Load(access) if !access.volatile => self.access(user, offset, f.result_type(user), Touch::Load)?,
            Op::Store(access) if !access.volatile && index == 1 => {
                self.access(user, offset, f.type_of(f.operand(user, 0)), Touch::Store)?;
            }
            Op::Gep(_) => {
                let (_, step) = f.match_gep(user.into()).filter(|gep| gep.1.scaled.is_empty())?;
                self.uses.addresses.push(user);
                self.work.push((user, offset.checked_add(step.constant)?));
            }
            Op::Phi | Op::Select => self.hidden.push(user),
            _ => match (f.intrinsic(user)?, f.operands(user)) {
                (marker, _) if marker.is_lifetime_marker() => self.uses.lifetime_markers.push(user),
                (Intrinsic::Assume, &[_, Value::TRUE, ..]) => self.uses.droppable.push(user),
                (bulk, &[_, _, from, len, Value::FALSE]) if bulk.is_transfer() || bulk.is_fill() => {
                    let copy = if index == 1 { Touch::CopyIn } else { Touch::CopyOut };
                    self.slice(user, offset, cx.as_u64(len)?, if bulk.is_fill() { Touch::Fill(from) } else { copy })?;
                }
                _ => return None,
            },
        }
        Some(())
    }

    fn access(&mut self, inst: Inst, offset: i64, ty: Type, touch: fn(Type) -> Touch) -> Option<()> {
        if ty.is_aggregate() {
            self.hidden.push(inst);
            return Some(());
        }
        self.slice(inst, offset, self.f.cx.store_size(ty)?, touch(ty))
    }

    fn slice(&mut self, inst: Inst, offset: i64, len: u64, touch: Touch) -> Option<()> {
        if len == 0 {
            self.uses.droppable.push(inst);
            return Some(());
        }
        let start = u64::try_from(offset).ok()?;
        let end = start.checked_add(len).filter(|&end| end <= self.size)?;
        self.uses.slices.push(Slice { inst, start, end, touch });
        Some(())
    }
}
