//! Calls of intrinsics.

use llathe_ir::{ApInt, BinOp, Call, CastOp, Flags, Function, Inst, Intrinsic, Op, ReductionOp, Type};
use llathe_libc::{Result, Stop, StopKind};

use super::calls::offset;
use super::scalars::{Operation, binary};
use super::{Machine, Mode};
use crate::memory::Lifetime;
use crate::value::{Class, Provenance, Shape, Val, Word, element_count, element_type, unsupported_type};
use crate::world::Constraints;

impl<'m> Machine<'m> {
    pub(super) fn intrinsic(&mut self, f: Function<'m>, inst: Inst, id: Intrinsic, args: &mut [Val]) -> Result<Val> {
        use Intrinsic::*;
        let (cx, call) = (self.cx, f.call(inst).expect("only calls come here"));
        let (ty, flags) = (f.result_type(inst), f.flags(inst));
        for (index, arg) in args.iter_mut().enumerate() {
            *arg = self.apply_attributes(std::mem::take(arg), call.arg_attrs(index), "an argument")?;
        }
        if let Some(operation) = reduction(id) {
            return self.reduce(operation, flags, ty, f.type_of(call.args[args.len() - 1]), args);
        }
        match id {
            Expect | ExpectWithProbability | ThreadLocalAddress => return Ok(args[0].clone()),
            PtrMask => return self.mask_pointer(ty, args),
            IsConstant | ObjectSize => return self.query(id, ty, args),
            MaskedLoad | MaskedStore => return self.masked(f, &call, id == MaskedStore, args),
            StackSave => return Ok(self.stack_slot(0, 1, ty)?.into()),
            Trap | DebugTrap | UbsanTrap => return Err(Stop::new(StopKind::Trap, "the program trapped")),
            DoNothing | SideEffect | NoAliasScopeDecl | Prefetch | VaEnd => {}
            LifetimeStart => self.mark_lifetime(&args[0], Lifetime::Live),
            LifetimeEnd => self.mark_lifetime(&args[0], Lifetime::Dead),
            Assume => self.assume(&call, &args[0])?,
            VaStart => self.start_variadic(&args[0])?,
            VaCopy => self.copy(&args[0], &args[1], self.list_layout().0, false)?,
            StackRestore => {
                let mark = args[0].as_word().map(|mark| self.object_of(mark));
                let kept =
                    self.slots.iter().rposition(|&slot| Some(slot) == mark).filter(|&at| at >= self.frame().slots);
                let unknown = || self.soften(Stop::undefined("the stack is restored to a point that was not saved"));
                self.release_slots(kept.ok_or_else(unknown)? + 1);
            }
            _ if id.is_transfer() || id.is_fill() => {
                let len =
                    self.definite(args[2].clone(), "a copy or fill whose length is").map_err(|it| self.soften(it))?;
                let len = len.bits.to_u64().unwrap_or(u64::MAX);
                if id.is_fill() {
                    self.fill(&args[0], &args[1], len)?
                } else {
                    self.copy(&args[0], &args[1], len, id == MemMove)?
                }
            }
            _ if id.is_lanewise() => {
                let Some((op, _)) = id.checked_operator() else { return self.lanewise(id.into(), flags, ty, args) };
                args.iter_mut().for_each(|arg| *arg = arg.map(&mut |word| self.chosen(word)));
                let value = self.apply(Op::Binary(op), element_type(cx, ty, 0), &[&args[0], &args[1]])?;
                return Ok(Val::List([value, self.lanewise(id.into(), flags, element_type(cx, ty, 1), args)?].into()));
            }
            _ => return Err(Stop::unsupported(format!("`llvm.{id}`"))),
        }
        Ok(Val::Poison)
    }

    pub(super) fn chosen(&mut self, word: &Word) -> Val {
        let mut value = word.clone().into();
        self.choose(&mut value);
        value
    }

    pub(super) fn reduce(
        &mut self,
        operation: Operation,
        flags: Flags,
        ty: Type,
        vector: Type,
        args: &[Val],
    ) -> Result<Val> {
        let lanes = (0..element_count(self.cx, vector)?).map(|lane| args[args.len() - 1].element(lane));
        let mut values = args[..args.len() - 1].iter().chain(lanes);
        let first = values.next().cloned().unwrap_or_default();
        values.try_fold(first, |total, value| self.lanewise(operation, flags, ty, &mut [total, value.clone()]))
    }

    fn mask_pointer(&mut self, ty: Type, args: &[Val]) -> Result<Val> {
        let shape = Shape::of(self.cx, ty)?;
        let int = Type::int(shape.width);
        let (Val::Word(pointer), Val::Word(mask)) = (&args[0], &args[1]) else { return Ok(Val::Poison) };
        if mask.bits.width() != shape.width {
            return Err(Stop::unsupported("`llvm.ptrmask` with a narrow index"));
        }
        let address = self.apply(Op::Cast(CastOp::PtrToInt), int, &[&args[0]])?;
        let masked = self.apply(Op::Binary(BinOp::And), int, &[&address, &args[1]])?;
        let provenance = if self.is_unsettled(pointer.provenance) { Provenance::NONE } else { pointer.provenance };
        Ok(masked.map(&mut |word| Word { class: Class::Pointer, provenance, ..word.clone() }.into()))
    }

    /// `is.constant` and `objectsize` answer with whatever the optimizer happens to know.
    fn query(&self, id: Intrinsic, ty: Type, args: &[Val]) -> Result<Val> {
        let shape = Shape::of(self.cx, ty)?;
        let wants_most = id == Intrinsic::ObjectSize && args[1].as_word().is_some_and(|least| least.bits.is_zero());
        Ok(match self.mode {
            Mode::All => Word::unknown(shape, true),
            _ => Word::new(Class::Int, ApInt::from_i64(shape.width, -i64::from(wants_most))),
        }
        .into())
    }

    fn masked(&mut self, f: Function<'m>, call: &Call<'_>, is_store: bool, args: &[Val]) -> Result<Val> {
        let (pointer, mask, data) = if is_store { (1, 2, 0) } else { (0, 1, 2) };
        let (cx, vector) = (self.cx, f.type_of(call.args[data]));
        Val::list(element_count(cx, vector)?, &mut |lane| {
            let is_on = self.definite(args[mask].element(lane).clone(), "a mask of").map_err(|it| self.soften(it))?;
            let (ty, start) = cx.element_offset(vector, lane as u64).ok_or_else(unsupported_type)?;
            let (address, value) = (args[pointer].map(&mut |base| offset(base, start)), args[data].element(lane));
            match (is_on.bits.is_one(), is_store) {
                (false, _) => Ok(value.clone()),
                (true, false) => self.load(&address, ty, 1, &Constraints::default()),
                (true, true) => self.store(&address, value, ty, 1).map(|()| Val::Poison),
            }
        })
    }

    fn assume(&mut self, call: &Call<'_>, condition: &Val) -> Result<()> {
        let mut holds = self.definite(condition.clone(), "an assumption of")?.bits.is_one();
        let mut rest = call.bundle_operands;
        for &(tag, count) in &call.info.bundles {
            let operands = self.get_all(rest.split_off(..count as usize).unwrap_or_default())?;
            let settled = |index: usize| operands.get(index)?.as_word().filter(|word| word.unknown.is_none());
            let number = |index| settled(index).map(Word::low);
            holds &= match (self.cx.bytes(tag), settled(0), number(1)) {
                (b"ignore" | b"cold", ..) => true,
                (b"noundef", ..) => !operands.iter().any(Val::is_undef_or_poison),
                (b"nonnull", Some(pointer), _) => self.is_non_null(pointer),
                (b"align", Some(pointer), Some(align)) if align.is_power_of_two() => {
                    let start = offset(pointer, number(2).unwrap_or(0).wrapping_neg());
                    start.as_word().is_some_and(|start| self.is_aligned(start, align))
                }
                (b"dereferenceable", _, Some(len)) => self.require_bytes(&operands[0], len, false, "").is_ok(),
                (b"separate_storage", Some(first), _) => {
                    settled(1).is_some_and(|it| self.object_of(it) != self.object_of(first))
                }
                _ if self.mode == Mode::All => return Err(Stop::uncertain()),
                _ => true,
            };
        }
        if holds { Ok(()) } else { Err(Stop::undefined("an assumption does not hold")) }
    }
}

pub(super) fn reduction(id: Intrinsic) -> Option<Operation> {
    Some(match id.reduction()? {
        ReductionOp::Binary(op) => binary(op),
        ReductionOp::MinMax(id) => id.into(),
    })
}
