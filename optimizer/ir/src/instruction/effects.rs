//! The one model of what an instruction does beside giving its result, and so of what may be moved, merged or deleted.

use std::ops::Deref;

use crate::intrinsic::Behaviour;
use crate::{
    AtomicOrdering, AttrKind, BinOp, Body, Call, Const, Context, Function, FunctionRef, Inst, ModRef, Op, Type, Value,
};

bitflags::bitflags! {
    /// What an instruction may do.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// It may read memory.
        const READS = 1;
        /// It may write memory, or is volatile or synchronizes.
        const WRITES = 1 << 1;
        /// It may unwind or never finish.
        const MAY_NOT_CONTINUE = 1 << 2;
        /// It is undefined behaviour for some operands.
        const MAY_BE_UNDEFINED = 1 << 3;
        /// Its meaning depends on where it stands: a phi, an alloca, or a `convergent` or `nomerge` call.
        const PINNED = 1 << 4;
        /// It is a terminator or an exception pad.
        const CONTROL = 1 << 5;
    }
}

impl Effects {
    /// Whether the instruction may be deleted when its result is unused.
    #[inline]
    pub fn can_drop(self) -> bool {
        !self.intersects(Self::WRITES | Self::MAY_NOT_CONTINUE | Self::CONTROL)
    }

    /// Whether an identical instruction that ran earlier can stand in for it.
    #[inline]
    pub fn can_merge(self) -> bool {
        !self.intersects(Self::READS | Self::WRITES | Self::PINNED | Self::CONTROL)
    }

    /// Whether it may run where it did not before.
    #[inline]
    pub fn can_speculate(self) -> bool {
        self.is_empty()
    }
}

impl<B: Deref<Target = Body>> FunctionRef<'_, B> {
    /// What `inst` may do.
    #[inline]
    pub fn effects(&self, inst: Inst) -> Effects {
        match self.op(inst) {
            Op::Gep(_) | Op::ICmp(_) | Op::Cast(_) => Effects::empty(),
            Op::Binary(op) if !op.is_division() => Effects::empty(),
            Op::Br | Op::CondBr => Effects::CONTROL,
            Op::Phi => Effects::PINNED,
            Op::Load(access) if access.is_plain() => Effects::READS | Effects::MAY_BE_UNDEFINED,
            Op::Store(access) if access.is_plain() => Effects::WRITES | Effects::MAY_BE_UNDEFINED,
            _ => self.view().effects_of_any(inst),
        }
    }

    /// Whether `inst` can be deleted as it is: nothing uses it and it has no visible effect.
    #[inline]
    pub fn is_dead(&self, inst: Inst) -> bool {
        self.is_unused(inst) && self.effects(inst).can_drop()
    }
}

impl Function<'_> {
    fn effects_of_any(self, inst: Inst) -> Effects {
        let ordered = Effects::READS | Effects::WRITES | Effects::MAY_BE_UNDEFINED;
        match self.op(inst) {
            Op::Binary(op) if op.is_division() && !is_safe_divisor(self.cx, op, self.operand(inst, 1)) => {
                Effects::MAY_BE_UNDEFINED
            }
            Op::Alloca { .. } => Effects::PINNED,
            // A volatile access may trap, which the program can rely on.
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw(_, access) | Op::CmpXchg { access, .. }
                if access.volatile =>
            {
                ordered | Effects::MAY_NOT_CONTINUE
            }
            Op::Load(access) | Op::Store(access) if access.ordering > Some(AtomicOrdering::Unordered) => ordered,
            Op::Load(_) => Effects::READS | Effects::MAY_BE_UNDEFINED,
            Op::Store(_) => Effects::WRITES | Effects::MAY_BE_UNDEFINED,
            Op::Fence(..) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => ordered,
            Op::Call(info) => {
                let call = Call::new(self.cx, info, self.operands(inst), false);
                let mut effects = call_effects(self.cx, call, self.result_type(inst));
                // A coroutine may resume on another thread, where even a call that touches no memory answers otherwise.
                if !effects.contains(Effects::WRITES)
                    && call.intrinsic().is_none()
                    && self.has_attr(AttrKind::PresplitCoroutine)
                {
                    effects |= Effects::PINNED;
                }
                effects
            }
            Op::Invoke(info) | Op::CallBr(info) => {
                call_effects(self.cx, Call::new(self.cx, info, self.operands(inst), true), self.result_type(inst))
                    | Effects::CONTROL
            }
            Op::CatchPad | Op::CatchRet | Op::CleanupRet | Op::Resume => Effects::all(),
            Op::Target { is_pure: false, .. } => Effects::all(),
            op if op.is_terminator() || op.is_pad() => Effects::CONTROL,
            _ => Effects::empty(),
        }
    }
}

/// Dividing by zero is undefined, and so is the lowest signed value by -1.
fn is_safe_divisor(cx: &Context, op: BinOp, divisor: Value) -> bool {
    let signed = matches!(op, BinOp::SDiv | BinOp::SRem);
    let int = cx.as_int(cx.splat_value(divisor).unwrap_or(divisor));
    int.is_some_and(|int| !(int.is_zero() || signed && int.is_all_ones()))
}

fn call_effects(cx: &Context, call: Call<'_>, result: Type) -> Effects {
    let has = call.intrinsic().is_none().then(|| cx.kinds_in(call.function_attrs()));
    let is_unrestricted = has.as_ref().is_some_and(|has| !has(AttrKind::Memory));
    let access = if is_unrestricted { ModRef::all() } else { call.memory().overall() };
    let mut effects = Effects::empty();
    effects.set(Effects::READS, access.contains(ModRef::READ));
    effects.set(Effects::WRITES, access.contains(ModRef::WRITE));
    let Some(has) = has else {
        let behaviour = call.intrinsic().expect("it has no attributes otherwise").behaviour();
        // `noundef` and its like make a call undefined on some arguments.
        let promises = || call.info.attrs != crate::AttrList::EMPTY && makes_promises(cx, call);
        effects.set(Effects::MAY_BE_UNDEFINED, behaviour != Behaviour::Pure || promises());
        effects.set(Effects::PINNED, behaviour == Behaviour::Pinned || !call.info.bundles.is_empty());
        effects.set(Effects::MAY_NOT_CONTINUE, behaviour == Behaviour::Stops || call.is_volatile());
        return effects;
    };
    let asm = match call.callee.as_interned().and_then(|_| cx.constant(call.callee)) {
        Some(Const::Asm(asm)) => Some(asm),
        _ => None,
    };
    if asm.is_some_and(|asm| asm.side_effect || asm.unwind) || call.is_must_tail() {
        return Effects::all() - Effects::CONTROL;
    }
    // A function that must make progress and writes nothing has no way to do so but to return.
    let returns =
        asm.is_some() || has(AttrKind::WillReturn) || has(AttrKind::MustProgress) && !access.contains(ModRef::WRITE);
    let continues = returns && !has(AttrKind::NoReturn) && has(AttrKind::NoUnwind);
    let gives_token = result == Type::TOKEN;
    effects.set(Effects::MAY_NOT_CONTINUE, !continues);
    let is_unique = has(AttrKind::Convergent) || has(AttrKind::NoMerge);
    effects.set(Effects::PINNED, is_unique || gives_token || !call.info.bundles.is_empty());
    effects.set(Effects::MAY_BE_UNDEFINED, !has(AttrKind::Speculatable) || makes_promises(cx, call));
    effects
}

fn makes_promises(cx: &Context, call: Call<'_>) -> bool {
    let attrs = call.info.attrs;
    let kinds = [AttrKind::NoUndef, AttrKind::Dereferenceable, AttrKind::DereferenceableOrNull];
    let mut sets = cx.all_param_attrs(attrs).iter().copied().chain([cx.result_attrs(attrs)]);
    sets.any(|set| kinds.iter().any(|&kind| cx.has_attr(set, kind)))
}
