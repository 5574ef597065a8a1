//! Reading and writing memory, with every check that an access has to pass.

use llathe_ir::{
    Access, ApInt, BinOp, Flags, Function, Inst, IntPredicate, Intrinsic, ModRef, Op, RmwOp, Symbol, Type,
};
use llathe_libc::{Result, Stop};
use smallvec::smallvec;

use super::scalars::binary;
use super::{Machine, Mode};
use crate::memory::{self, Cell, Cells, Fill, Kind, Lifetime, State};
use crate::value::{Class, Provenance, Shape, Val, Word, element_count, element_type, unsupported_type};
use crate::world::Constraints;

/// Moving this many bytes counts as one step.
const BYTES_PER_STEP: u64 = 16;

/// Bytes of an object that may be accessed.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub object: Provenance,
    pub offset: u64,
}

impl<'m> Machine<'m> {
    /// Where `len` bytes at `pointer` are, if the program may access them so.
    pub(super) fn locate(&mut self, pointer: &Val, len: u64, align: u64, access: ModRef) -> Result<Location> {
        let verb = if access == ModRef::READ { "read" } else { "write" };
        let fail = |why: String| Err(Stop::undefined(format!("a {len}-byte {verb} {why}")));
        let pointer = match pointer {
            Val::Word(word) if word.unknown.is_none() => word,
            Val::Word(word) if word.is_undef() => return fail("through an uninitialized pointer".into()),
            Val::Word(_) => return Err(Stop::uncertain()),
            _ => return fail("through a poison pointer".into()),
        };
        let (id, address) = (self.object_of(pointer), pointer.low());
        let object = match self.object(id) {
            None if id == Provenance::NONE => {
                return fail(format!("at {}, where there is no object", self.show_pointer(pointer)));
            }
            Some(object) if object.lifetime != Lifetime::Freed => object,
            _ => return fail("of memory that was freed, or whose function has returned".into()),
        };
        let name = || object.describe(id);
        let Some(offset) = object.offset_of(address, len) else {
            let offset = address.wrapping_sub(object.address) as i64;
            return fail(format!("at offset {offset} of {}, which has {} bytes", name(), object.size));
        };
        // Text without a data layout is read with the alignments of 64-bit pointers, and run with 32-bit ones.
        let is_implied = self.mode == Mode::Program && self.cx.data_layout().text().is_none();
        let align = if is_implied { align.min(len.next_power_of_two()) } else { align };
        if address % align != 0 || align > object.align && self.is_unsettled(id) {
            return fail(format!("at offset {offset} of {}, which is not aligned to {align}", name()));
        } else if access.contains(ModRef::WRITE) && !object.writable {
            return fail(format!("to {}, which is constant", name()));
        } else if access.contains(ModRef::WRITE) && object.lifetime == Lifetime::Dead {
            return fail("to a stack slot outside its lifetime".into());
        }
        let (location, is_fresh) = (Location { object: id, offset }, object.fill == Fill::Initializer);
        if object.writable || object.kind == Kind::Input {
            self.tags.permit(pointer.provenance, location, len, access, self.mode)?;
        }
        if is_fresh {
            self.initialize(id)?;
        }
        self.spend(len / BYTES_PER_STEP)?;
        self.note_access(location, len, access);
        Ok(location)
    }

    pub(super) fn read_cells(&self, location: Location, len: u64) -> Cells {
        match self.object(location.object).filter(|object| object.lifetime == Lifetime::Live) {
            Some(object) => (location.offset..location.offset + len).map(|offset| object.get(offset)).collect(),
            None => smallvec![Cell::POISON; len as usize],
        }
    }

    pub(super) fn write_cells(&mut self, location: Location, cells: &[Cell]) {
        self.object_mut(location.object).set(location.offset, cells);
    }

    pub(super) fn load(&mut self, pointer: &Val, ty: Type, align: u64, constraints: &Constraints) -> Result<Val> {
        let len = self.size_of(ty)?;
        let location = if len > 0 { Some(self.locate(pointer, len, align, ModRef::READ)?) } else { None };
        let mut cells = location.map(|location| self.read_cells(location, len)).unwrap_or_default();
        self.decode(&mut cells, ty, constraints)
    }

    pub(super) fn store(&mut self, pointer: &Val, value: &Val, ty: Type, align: u64) -> Result<()> {
        let cells = self.encode(value, ty)?;
        if !cells.is_empty() {
            let location = self.locate(pointer, cells.len() as u64, align, ModRef::WRITE)?;
            self.write_cells(location, &cells);
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, to: &Val, from: &Val, len: u64, may_overlap: bool) -> Result<()> {
        if len == 0 {
            return Ok(());
        }
        let (from, to) = (self.locate(from, len, 1, ModRef::READ)?, self.locate(to, len, 1, ModRef::WRITE)?);
        if !may_overlap && from.object == to.object && (1..len).contains(&from.offset.abs_diff(to.offset)) {
            return Err(Stop::undefined("a `memcpy` between bytes that overlap"));
        }
        let cells = self.read_cells(from, len);
        self.write_cells(to, &cells);
        Ok(())
    }

    pub(super) fn fill(&mut self, to: &Val, byte: &Val, len: u64) -> Result<()> {
        if len > 0 {
            let location = self.locate(to, len, 1, ModRef::WRITE)?;
            let cells = vec![self.encode(byte, Type::I8)?[0]; len as usize];
            self.write_cells(location, &cells);
        }
        Ok(())
    }

    /// The bytes that a value of `ty` takes in memory, if a register can hold it.
    pub(super) fn size_of(&self, ty: Type) -> Result<u64> {
        if !ty.is_scalar() {
            element_count(self.cx, ty)?;
        }
        self.cx.store_size(ty).ok_or_else(unsupported_type)
    }

    pub(super) fn encode(&self, value: &Val, ty: Type) -> Result<Cells> {
        let mut cells = smallvec![Cell::UNDEF; self.size_of(ty)? as usize];
        self.encode_into(value, ty, &mut cells)?;
        Ok(cells)
    }

    fn encode_into(&self, value: &Val, ty: Type, cells: &mut [Cell]) -> Result<()> {
        let (cx, big_endian) = (self.cx, self.cx.data_layout().big_endian);
        if ty.is_scalar() {
            memory::encode(value, Shape::of(cx, ty)?.width, big_endian, cells);
        } else if let Some((lanes, lane)) = self.packed_lanes(ty)? {
            let (whole, poison) = memory::lane_bits(value, lanes, lane.width, big_endian);
            // A byte is poison as a whole or not at all, so one behaviour has to do with less poison than it might.
            let whole = if poison.is_zero() || self.mode != Mode::All { whole.into() } else { Val::Poison };
            memory::encode(&whole, poison.width(), big_endian, cells);
        } else {
            for index in 0..element_count(cx, ty)? {
                let bytes = self.element_bytes(ty, index)?;
                self.encode_into(value.element(index), element_type(cx, ty, index), &mut cells[bytes])?;
            }
        }
        Ok(())
    }

    fn decode(&mut self, cells: &mut [Cell], ty: Type, constraints: &Constraints) -> Result<Val> {
        let (cx, big_endian) = (self.cx, self.cx.data_layout().big_endian);
        if ty.is_scalar() {
            let shape = Shape::of(cx, ty)?;
            if let Some(word) = self.world.bounded(&|index| cells.get(index).copied())
                && word.bits.width() == shape.width
            {
                return Ok(Word { class: shape.class, ..word.clone() }.into());
            } else if cells.iter().any(|cell| cell.state == State::Input) {
                self.world.settle(cells, shape, constraints)?;
            }
            let mut value = memory::decode(cells, shape, big_endian, &|provenance| self.is_unsettled(provenance));
            if shape.class == Class::Int && shape.width != cx.data_layout().pointer_bits(0) {
                self.forget_address(&mut value);
            }
            return Ok(value);
        }
        if let Some((lanes, lane)) = self.packed_lanes(ty)? {
            let width = lanes as u32 * lane.width;
            let Val::Word(whole) = self.decode(cells, Type::int(width), &Constraints::default())? else {
                return Ok(Val::Poison);
            };
            return Ok(Val::List(memory::split_lanes(&whole, &ApInt::zero(width), lane, big_endian).into()));
        }
        Val::list(element_count(cx, ty)?, &mut |index| {
            let bytes = self.element_bytes(ty, index)?;
            self.decode(&mut cells[bytes], element_type(cx, ty, index), constraints)
        })
    }

    /// The number and shape of a vector's lanes, if they are not whole bytes.
    fn packed_lanes(&self, ty: Type) -> Result<Option<(usize, Shape)>> {
        let Some(vector) = self.cx.as_vector(ty) else { return Ok(None) };
        let lane = Shape::of(self.cx, vector.element)?;
        Ok((lane.width % 8 != 0).then_some((vector.len as usize, lane)))
    }

    fn element_bytes(&self, ty: Type, index: usize) -> Result<std::ops::Range<usize>> {
        let (element, start) = self.cx.element_offset(ty, index as u64).ok_or_else(unsupported_type)?;
        Ok(start as usize..(start + self.size_of(element)?) as usize)
    }

    /// Executes a load, store or atomic update. There is one thread, so orderings change nothing.
    pub(super) fn access(&mut self, f: Function<'m>, inst: Inst) -> Result<Val> {
        let (op, operands) = (f.op(inst), f.body().operands(inst));
        let args = self.get_all(operands)?;
        let (Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. }) = op else {
            unreachable!("only accesses come here");
        };
        let Access { align, volatile, .. } = access;
        let (align, pointer) = (align.bytes(), &args[usize::from(matches!(op, Op::Store(_)))]);
        let result = match op {
            Op::Load(_) => {
                let value = self.load(pointer, f.result_type(inst), align, &self.load_constraints(f, inst))?;
                self.apply_metadata(f, inst, value)?
            }
            Op::Store(_) => self.store(pointer, &args[0], f.type_of(operands[0]), align).map(|()| Val::Poison)?,
            _ => self.update(op, &args, f.type_of(operands[1]), align)?,
        };
        if volatile && self.trace.is_some() {
            let object = pointer.as_word().and_then(|pointer| self.object(self.object_of(pointer)));
            if object.is_some_and(|object| matches!(object.kind, Kind::Input | Kind::Variable)) {
                self.volatile_access(op, &args)?;
            }
        }
        Ok(result)
    }

    fn load_constraints(&self, f: Function<'m>, inst: Inst) -> Constraints {
        if self.trace.is_none() {
            return Constraints::default();
        }
        // Memory is never made poison: passes copy bytes as one integer, which one poison byte would spoil.
        Constraints {
            may_be_undef: self.world.has_undef_memory && f.attachment(inst, Symbol::NOUNDEF).is_none(),
            range: self.ranges(f, inst).next(),
            non_null: f.attachment(inst, Symbol::NONNULL).is_some(),
            ..Constraints::default()
        }
    }

    fn update(&mut self, op: Op, args: &[Val], ty: Type, align: u64) -> Result<Val> {
        let old = self.load(&args[0], ty, align, &Constraints::default())?;
        let Op::AtomicRmw(op, _) = op else {
            let equal = self.apply(Op::ICmp(IntPredicate::Eq), Type::I1, &[&old, &args[1]])?;
            // Whether LangRef makes a comparison with poison undefined here is not clear, so nothing is concluded.
            let succeeds = self.definite(equal, "a `cmpxchg` on").map_err(|stop| self.soften(stop))?.bits.is_one();
            self.store(&args[0], if succeeds { &args[2] } else { &old }, ty, align)?;
            return Ok(Val::List([old, succeeds.into()].into()));
        };
        let new = self.combine(op, ty, &old, &args[1])?;
        self.store(&args[0], &new, ty, align)?;
        Ok(old)
    }

    fn combine(&mut self, op: RmwOp, ty: Type, old: &Val, operand: &Val) -> Result<Val> {
        use RmwOp::*;
        let operation = match op {
            Xchg => return Ok(operand.clone()),
            Add => binary(BinOp::Add),
            Sub => binary(BinOp::Sub),
            And => binary(BinOp::And),
            Or => binary(BinOp::Or),
            Xor => binary(BinOp::Xor),
            FAdd => binary(BinOp::FAdd),
            FSub => binary(BinOp::FSub),
            Max => Intrinsic::SMax.into(),
            Min => Intrinsic::SMin.into(),
            UMax => Intrinsic::UMax.into(),
            UMin => Intrinsic::UMin.into(),
            FMax => Intrinsic::MaxNum.into(),
            FMin => Intrinsic::MinNum.into(),
            FMaximum => Intrinsic::Maximum.into(),
            FMinimum => Intrinsic::Minimum.into(),
            USubSat => Intrinsic::USubSat.into(),
            _ => return self.combine_in_steps(op, ty, old, operand),
        };
        self.lanewise(operation, Flags::empty(), ty, &mut [old.clone(), operand.clone()])
    }

    fn combine_in_steps(&mut self, op: RmwOp, ty: Type, old: &Val, operand: &Val) -> Result<Val> {
        let width = ty.int_width().ok_or_else(unsupported_type)?;
        let number = |value| Val::from(Word::new(Class::Int, ApInt::from_i64(width, value)));
        let (sub, at_least) = (Op::Binary(BinOp::Sub), Op::ICmp(IntPredicate::Uge));
        let (condition, if_true, if_false) = match op {
            RmwOp::Nand => {
                let both = self.apply(Op::Binary(BinOp::And), ty, &[old, operand])?;
                return self.apply(Op::Binary(BinOp::Xor), ty, &[&both, &number(-1)]);
            }
            RmwOp::UIncWrap => {
                (self.apply(at_least, Type::I1, &[old, operand])?, number(0), self.apply(sub, ty, &[old, &number(-1)])?)
            }
            RmwOp::UDecWrap => {
                let less = self.apply(sub, ty, &[old, &number(1)])?;
                (self.apply(at_least, Type::I1, &[&less, operand])?, operand.clone(), less)
            }
            _ => (self.apply(at_least, Type::I1, &[old, operand])?, self.apply(sub, ty, &[old, operand])?, old.clone()),
        };
        self.apply(Op::Select, ty, &[&condition, &if_true, &if_false])
    }

    /// A stop that `check` must not hold against the function after a pass.
    pub(super) fn soften(&self, stop: Stop) -> Stop {
        if self.mode == Mode::One { Stop::uncertain() } else { stop }
    }
}
