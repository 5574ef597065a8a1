//! Calls: those that are followed into their callee, those that only compute, and the rest, which are events.

use llathe_ir::{
    Attr, AttrKind, Call, CallingConvention, Captures, Effects, Function, Inst, Intrinsic, ModRef, Op, Symbol, Type,
    Value,
};

use super::control::Frame;
use super::events::{Action, Surroundings};
use super::promises::{CallRecord, Promises, abi};
use super::{Execution, Key, Result, Scalars, Side, unsupported};
use crate::terms::{Role, Scalar, Term};

/// How many calls deep callees are followed.
const MAX_DEPTH: usize = 8;

/// What two calls have to agree on, beside the values of their operands.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    function_type: Type,
    operand_types: Vec<Type>,
    convention: CallingConvention,
    abi: Vec<(usize, Attr)>,
    bundles: Box<[(Symbol, u32)]>,
    /// The operands that have no value: an intrinsic, inline assembly or metadata.
    literals: Vec<Value>,
}

impl<'a> Execution<'a, '_> {
    /// Runs a call or invoke, and leaves the state in which it has returned.
    pub(super) fn call(&mut self, frame: &mut Frame<'a>, inst: Inst) -> Result<Scalars> {
        let f = frame.f;
        let (call, ty) = (f.call(inst).expect("only calls come here"), f.result_type(inst));
        let mut operands = self.operands(frame, inst, 1 + call.args.len() + call.bundle_operands.len())?;
        for (index, &arg) in call.args.iter().enumerate() {
            self.apply_attributes(&mut operands[1 + index], f.type_of(arg), &call.arg_attrs(index))?;
        }
        if call.has_attr(AttrKind::ReturnsTwice)
            || call.has_attr(AttrKind::Convergent)
            || call.depends_on_frame() && frame.depth > 0
        {
            return unsupported("a call that returns twice, is convergent, or looks at its caller's frame");
        }
        let known = match self.intrinsic(frame, inst, &call, &operands[1..])? {
            Some(result) => Some(result),
            None => self.library_call(frame, inst, &call, &operands[1..])?,
        };
        let mut result = if let Some(result) = known {
            self.require_site_promises(&call, &operands.concat())?;
            result
        } else if let Some(callee) = self.followed(frame, inst, &call) {
            self.enter(frame, inst, callee, operands[1..].to_vec())?
        } else {
            self.call_unknown(frame, inst, &operands)?
        };
        if call.has_attr(AttrKind::NoReturn) || matches!(call.intrinsic(), Some(Intrinsic::Trap | Intrinsic::UbsanTrap))
        {
            self.require(Term::FALSE)?;
            self.narrow(Term::FALSE);
        }
        if self.guard() == Term::FALSE {
            return Ok(Scalars::new());
        } else if let Some(index) =
            (0..call.args.len()).find(|&it| call.arg_has_attr(it, AttrKind::Returned) && f.type_of(call.args[it]) == ty)
        {
            result = operands[1 + index].clone();
        }
        self.describe_allocation(frame, &call, &operands[1..], &result)?;
        if call.intrinsic().is_none() {
            result = self.pass_floats(result, ty, f.flags(inst))?;
        }
        self.apply_attributes(&mut result, ty, &call.result_attrs())?;
        self.apply_metadata(f, inst, &mut result).map(|()| result)
    }

    /// What the site of a known call promises holds only where the other version promises the same.
    fn require_site_promises(&mut self, call: &Call<'_>, operands: &[Scalar]) -> Result<()> {
        let objects: Vec<Term> = operands.iter().flat_map(|operand| self.choices(operand.object)).collect();
        let may_be_slot = |&object: &Term| {
            object != Term::NO_OBJECT && (self.has_shared_slots() || self.private_slot(object).is_some())
        };
        let promises = Promises::of_site(self.cx, call, objects.iter().any(may_be_slot));
        if promises.is_empty() {
            return Ok(());
        }
        let callee = self.number(Key::Callee(call.callee));
        self.require_predicate(
            callee,
            promises,
            &operands.iter().flat_map(|operand| operand.terms()).collect::<Vec<_>>(),
        )
    }

    /// Requires an unknown condition, which the new version can only have from the old.
    fn require_predicate(&mut self, key: u32, promises: Promises, args: &[Term]) -> Result<()> {
        let name = Role::IsDefined.at(self.number(Key::Promises(key, promises)));
        let is_defined = self.terms.apply(name, 1, args);
        self.require(is_defined)
    }

    /// The callee, if the other version has no call in the place of this one.
    fn followed(&mut self, frame: &Frame<'a>, inst: Inst, call: &Call<'_>) -> Option<Function<'a>> {
        let (own, other) = (self.version(self.side), self.other_version());
        let callee =
            self.claim.module.function(call.function().filter(|_| self.claim.follows_calls[self.side as usize])?)?;
        let data = callee.global();
        let is_plain = !data.is_interposable()
            && !self.cx.signature(data.value_type).variadic
            && data.as_function()?.convention == call.info.convention
            && callee.has_attr(AttrKind::NullPointerIsValid) == self.is_null_valid()
            && call.info.bundles.is_empty();
        if !is_plain || frame.depth == MAX_DEPTH || [own.id, other.id, frame.f.id].contains(&callee.id) {
            return None;
        }
        self.terms.steps += other.inst_count() as u64 / 4;
        let mut theirs = other.insts().filter(|&it| other.call(it).is_some_and(|it| it.callee == call.callee));
        let is_new = |it: Inst| it.as_u32() as usize >= own.inst_id_bound();
        let is_gone = match self.claim.is_edited {
            true if frame.depth == 0 => theirs.all(|it| it != inst),
            true => !theirs.any(is_new),
            false => theirs.next().is_none(),
        };
        // Following a call forgets what it promises, which only the old version can afford.
        let promises = || Promises::of_call(self.cx, frame.f, inst);
        (is_gone && (self.side == Side::Before || promises().is_empty())).then_some(callee)
    }

    fn enter(
        &mut self,
        frame: &mut Frame<'a>,
        inst: Inst,
        callee: Function<'a>,
        arguments: Vec<Scalars>,
    ) -> Result<Scalars> {
        let (f, mut inner) = (frame.f, Frame::new(callee, self.cx.global_attrs(callee.id), arguments));
        let call = f.call(inst).expect("only calls come here");
        (inner.depth, inner.surroundings) = (frame.depth + 1, frame.surroundings.of_call(f, inst));
        for index in 0..call.args.len() {
            let Some((ty, align)) = call.by_value(index) else { continue };
            let size = self.size(self.cx.alloc_size(ty).unwrap_or(0))?;
            let copy = self.make_slot(&mut inner, callee.first_non_phi(callee.entry()), size, align.bytes(), true)?;
            let original = std::mem::replace(&mut inner.arguments[index][0], copy);
            if self.cx.alloc_size(ty) != Some(0) {
                let from = self.locate(frame, inst, original, size, 1, false)?;
                let to = self.locate(frame, inst, copy, size, 1, true)?;
                self.copy(&to, &from, size);
            }
        }
        let [returned, unwound] = self.run_frame(inner)?;
        if let Some(edge) = unwound {
            self.state = edge.state;
            if call.has_attr(AttrKind::NoUnwind) {
                self.require(Term::FALSE)?
            } else {
                self.unwind(frame, inst, edge.values)?
            }
        }
        let Some(edge) = returned else {
            self.narrow(Term::FALSE);
            return Ok(Scalars::new());
        };
        self.state = edge.state;
        Ok(edge.values)
    }

    fn call_unknown(&mut self, frame: &mut Frame<'a>, inst: Inst, operands: &[Scalars]) -> Result<Scalars> {
        let (cx, f) = (self.cx, frame.f);
        let call = f.call(inst).expect("only calls come here");
        let literals =
            f.operands(inst).iter().zip(operands).filter(|(value, scalars)| scalars.is_empty() && value.is_const());
        let callee_attrs = call.function().map(|id| cx.global_attrs(id)).unwrap_or_default();
        let key = self.number(Key::Call(Identity {
            function_type: call.info.function_type,
            operand_types: call.args.iter().chain(call.bundle_operands).map(|&operand| f.type_of(operand)).collect(),
            convention: call.info.convention,
            abi: abi(cx, &[call.info.attrs, callee_attrs]),
            bundles: call.info.bundles.clone(),
            literals: literals.map(|literal| *literal.0).collect(),
        }));
        let mut scalars = operands.concat();
        if let Some(&callee) = operands[0].first() {
            scalars[0] = self.definite(callee)?;
        }
        let surroundings = frame.surroundings.of_call(f, inst);
        let promises = Promises::of_call(cx, f, inst);
        let mut record = CallRecord::new(&call);
        for (index, operand) in operands[1..].iter().enumerate() {
            let is_argument = index < call.args.len();
            for scalar in operand.iter().filter(|scalar| scalar.object != Term::NO_OBJECT) {
                self.share(scalar.object);
                self.capture(
                    scalar.object,
                    if is_argument { call.arg_captures(index) } else { Captures::all() },
                    false,
                );
                record.pointers.push((scalar.object, if is_argument { call.arg_access(index) } else { ModRef::all() }));
            }
        }
        self.trace().calls.push(record);

        let (access, ty) = (call.memory().overall(), f.result_type(inst));
        let is_finite = call.intrinsic().is_some_and(|id| id.is_pure())
            || call.has_attr(AttrKind::WillReturn) && call.has_attr(AttrKind::NoUnwind);
        let is_fresh = call.result_has_attr(AttrKind::NoAlias);
        if is_finite && !is_fresh && !access.contains(ModRef::WRITE) && f.effects(inst).can_drop() {
            let is_total = f.effects(inst).can_speculate();
            return self.call_pure(key, (!is_total).then_some(promises), ty, access, &scalars);
        }
        let is_defined = call.result_has_attr(AttrKind::NoUndef);
        let writes = is_fresh || access.contains(ModRef::WRITE);
        let action = Action { key, operands: scalars, promises, surroundings, ty, writes, is_defined, is_fresh };
        self.perform(frame, inst, action)
    }

    /// A call that may be moved, merged or dropped. With `promises`, it may be undefined where the other makes none.
    fn call_pure(
        &mut self,
        key: u32,
        promises: Option<Promises>,
        ty: Type,
        access: ModRef,
        operands: &[Scalar],
    ) -> Result<Scalars> {
        let mut operands = operands.to_vec();
        self.terms.separate(&mut operands);
        let mut args: Vec<Term> = operands.iter().flat_map(|operand| operand.terms()).collect();
        args.extend([self.state.memory, self.state.history].into_iter().filter(|_| !access.is_empty()));
        if let Some(promises) = promises {
            self.require_predicate(key, promises, &args)?;
        }
        let mut result = Scalars::new();
        for (part, (ty, _)) in self.scalar_types(ty)?.into_iter().enumerate() {
            let (name, width) = (Role::Computation.at(key).part(part), self.width_of(ty)?);
            // A result that may be `undef` is another for each use.
            let sampled: Vec<Term> = args.iter().copied().chain([self.terms.sample(name, width)]).collect();
            let mut scalar =
                Scalar::new(self.terms.apply(name, width, &sampled), self.terms.apply(name.poison(), 1, &args));
            if ty.is_ptr() {
                let number = self.terms.apply(name.object(), crate::terms::OBJECT_BITS - 1, &args);
                scalar.object = self.terms.concat(&[Term::FALSE, number]);
            }
            result.push(scalar);
        }
        if self.side == Side::Before {
            self.results.push((self.guard(), result.clone()));
        }
        Ok(result)
    }

    /// A volatile or atomic access, a fence or `va_arg`, which is an event like a call.
    pub(super) fn observable_access(&mut self, frame: &mut Frame<'a>, inst: Inst) -> Result<Scalars> {
        let (f, op) = (frame.f, frame.f.op(inst));
        let operands = self.operands(frame, inst, f.operands(inst).len())?.concat();
        operands.iter().for_each(|scalar| self.capture(scalar.object, Captures::all(), false));
        self.trace().calls.push(CallRecord::anything());
        let ty = f.result_type(inst);
        let key = self.number(Key::Access(op, if let Op::Store(_) = op { f.type_of(f.operand(inst, 0)) } else { ty }));
        let promises = Promises::of_access(self.cx, f.attachments(inst));
        let must_end = frame.surroundings.must_end || !f.effects(inst).contains(Effects::MAY_NOT_CONTINUE);
        let surroundings = Surroundings { cannot_unwind: true, must_end, ..frame.surroundings.clone() };
        let action =
            Action { key, operands, promises, surroundings, ty, writes: true, is_defined: false, is_fresh: false };
        let mut result = self.perform(frame, inst, action)?;
        self.apply_metadata(f, inst, &mut result).map(|()| result)
    }
}
