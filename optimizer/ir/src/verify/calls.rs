//! Calls: arguments against the function type, operand bundles, inline assembly and `musttail`.

use super::body::BodyChecker;
use super::operations::Operation;
use super::types::is_value_type;
use super::{Check, intrinsics, is_declared_intrinsic};
use crate::{
    AttrKind, AttrList, Call, CallInfoId, CallingConvention, CastOp, Const, Context, FunctionType, InlineAsm, Inst,
    Intrinsic, Op, Type, Value,
};

/// Bundles that a call may have only one of, with the number of operands where that is fixed.
const SINGLE_BUNDLES: [(&str, Option<u32>); 9] = [
    ("deopt", None),
    ("gc-transition", None),
    ("gc-live", None),
    ("clang.arc.attachedcall", None),
    ("funclet", Some(1)),
    ("cfguardtarget", Some(1)),
    ("preallocated", Some(1)),
    ("kcfi", Some(1)),
    ("ptrauth", Some(2)),
];

/// The attributes that change how an argument is passed.
const ABI_ATTRS: [AttrKind; 10] = {
    use AttrKind::*;
    [Sret, ByVal, InAlloca, InReg, AlignStack, SwiftSelf, SwiftAsync, SwiftError, Preallocated, ByRef]
};

/// `tailcc` and `swifttailcc`, under which any function can tail-call any other.
const TAIL_CONVENTIONS: [CallingConvention; 2] = [CallingConvention(18), CallingConvention(20)];

impl BodyChecker<'_, '_, '_> {
    pub(super) fn call(&mut self, inst: Inst, id: CallInfoId, it: Operation<'_>) -> Check {
        let (cx, info) = (self.f.cx, self.f.cx.call_info(id));
        if self.shared.calls.insert(id) {
            self.shared.signature(info.function_type, info.attrs)?;
        }
        let Some(&callee_type) = it.types.first() else { refuse!("`call` needs a callee") };
        self.shared.expect_kind(it.op, callee_type, callee_type.is_ptr(), "a pointer as its callee")?;
        let signature = cx.signature(info.function_type);
        self.shared.expect(it.op, "result", it.result, signature.result)?;
        let call = Call::new(cx, id, it.operands, it.op.is_terminator());
        let arg_types = &it.types[1..][..call.args.len()];
        self.arguments(call, signature, arg_types)?;
        if !info.bundles.is_empty() {
            self.bundles(inst, call)?;
        }
        self.callee(it.op, call, signature, arg_types)?;
        require!(info.tail.is_none() || !it.op.is_terminator(), "`{}` cannot have a tail marker", it.op.keyword());
        if call.is_must_tail() { self.must_tail(inst, call) } else { Ok(()) }
    }

    fn arguments(&mut self, call: Call<'_>, signature: &FunctionType, types: &[Type]) -> Check {
        let (cx, wanted, given) = (self.f.cx, signature.params.len(), types.len());
        let least = if signature.variadic { "at least " } else { "" };
        let count_fits = given == wanted || signature.variadic && given > wanted;
        require!(count_fits, "the call passes {given} arguments, but its function type takes {least}{wanted}");
        for (index, (&found, &param)) in types.iter().zip(&signature.params).enumerate() {
            require!(
                found == param || param == Type::METADATA && !call.args[index].is_const(),
                "argument {} has type {}, but the function type says {}",
                index + 1,
                self.shared.show(found),
                self.shared.show(param)
            );
        }
        for (index, &ty) in types.iter().enumerate().skip(wanted) {
            require!(
                is_value_type(ty) || ty == Type::METADATA,
                "an argument cannot have type {}",
                self.shared.show(ty)
            );
            self.shared.parameter_attrs(cx.param_attrs(call.info.attrs, index), ty)?;
        }
        let attributed = cx.all_param_attrs(call.info.attrs).len();
        require!(attributed <= given, "the call has attributes for argument {attributed}, which it does not pass");
        Ok(())
    }

    fn callee(&self, op: Op, call: Call<'_>, signature: &FunctionType, types: &[Type]) -> Check {
        let cx = self.f.cx;
        match cx.constant(call.callee) {
            Some(Const::Intrinsic(intrinsic)) => {
                let may_unwind = matches!(op, Op::Call(_)) || intrinsic == Intrinsic::DoNothing;
                require!(may_unwind, "`@llvm.{intrinsic}` can only be the callee of a plain `call`");
                return intrinsics::check(self.shared, self.f, intrinsic, call);
            }
            Some(Const::Global(id)) if cx.global(id).is_declaration() && is_declared_intrinsic(cx, id) => {
                let name = cx.global_name(id);
                require!(
                    call.function().is_some(),
                    "`@{name}` is an intrinsic, so it must be called with its own type"
                );
                for (index, &arg) in call.args.iter().enumerate() {
                    let is_number = cx.as_int(arg).is_some() || cx.as_float(arg).is_some() || cx.as_expr(arg).is_some();
                    let fits = is_number || !call.arg_has_attr(index, AttrKind::ImmArg);
                    require!(fits, "argument {} of `@{name}` must be a constant number", index + 1);
                }
                return Ok(());
            }
            Some(Const::Asm(asm)) => return self.inline_asm(op, asm, call, signature),
            _ => {}
        }
        require!(!matches!(op, Op::CallBr(_)), "`callbr` can only call inline assembly");
        let is_special = |ty: &Type| matches!(*ty, Type::TOKEN | Type::METADATA);
        let has_special = types.iter().any(is_special) || is_special(&signature.result);
        require!(!has_special, "only an intrinsic can take or return a `token` or `metadata`");
        Ok(())
    }

    /// Checks the constraints against the arguments and result.
    fn inline_asm(&self, op: Op, asm: InlineAsm, call: Call<'_>, signature: &FunctionType) -> Check {
        let cx = self.f.cx;
        let (mut outputs, mut inputs, mut labels) = (0, 0, 0);
        for constraint in cx.bytes(asm.constraints).split(|&byte| byte == b',') {
            match constraint {
                [] | [b'~', ..] => {}
                [b'!', ..] => labels += 1,
                [b'=', b'*', ..] | [b'*', ..] => {
                    let has_type = call.arg_has_attr(inputs, AttrKind::ElementType);
                    require!(has_type, "an indirect operand of inline assembly needs `elementtype`");
                    inputs += 1;
                }
                [b'=', ..] => outputs += 1,
                _ => inputs += 1,
            }
        }
        require!(!signature.variadic, "inline assembly cannot be variadic");
        require!(inputs == call.args.len(), "the constraints name {inputs} inputs, but {} are passed", call.args.len());
        let results = match cx.as_struct(signature.result) {
            Some(data) => data.fields().len(),
            None => usize::from(signature.result != Type::VOID),
        };
        require!(outputs == results, "the constraints name {outputs} outputs, but the call gives {results}");
        require!(labels == 0 || matches!(op, Op::CallBr(_)), "only `callbr` can have label constraints");
        Ok(())
    }

    fn bundles(&self, inst: Inst, call: Call<'_>) -> Check {
        let (cx, bundles) = (self.f.cx, &call.info.bundles);
        let stated: u64 = bundles.iter().map(|bundle| u64::from(bundle.1)).sum();
        require!(stated == call.bundle_operands.len() as u64, "the call has fewer operands than its bundles state");
        for (tag, operand_count) in SINGLE_BUNDLES {
            let mut found = bundles.iter().filter(|bundle| cx.bytes(bundle.0) == tag.as_bytes());
            if let (Some(bundle), Some(count)) = (found.next(), operand_count) {
                require!(bundle.1 == count, "a `\"{tag}\"` bundle has {count} operands, not {}", bundle.1);
            }
            require!(found.next().is_none(), "a call can have only one `\"{tag}\"` bundle");
        }
        let is_pad = self.funclet_of(inst).is_none_or(|funclet| self.is_funclet(funclet));
        require!(is_pad, "a `\"funclet\"` bundle must name a `catchpad` or `cleanuppad`");
        Ok(())
    }

    /// The operand of the `"funclet"` bundle of a call.
    pub(super) fn funclet_of(&self, inst: Inst) -> Option<Value> {
        let call = self.f.call(inst)?;
        let position = call.info.bundles.iter().position(|bundle| self.f.cx.bytes(bundle.0) == b"funclet")?;
        let start: usize = call.info.bundles[..position].iter().map(|bundle| bundle.1 as usize).sum();
        call.bundle_operands.get(start).copied()
    }

    fn must_tail(&self, inst: Inst, call: Call<'_>) -> Check {
        let (f, cx) = (self.f, self.f.cx);
        let (mut result, mut next) = (inst, f.next_inst(inst));
        if let Some(cast) = next.filter(|&next| f.match_cast(next.into(), CastOp::BitCast) == Some(inst.into())) {
            (result, next) = (cast, f.next_inst(cast));
        }
        let gives_result = |&value: &Value| value == result.into() || cx.is_undef_or_poison(value);
        let returns = next.is_some_and(|next| f.op(next) == Op::Ret && f.operands(next).iter().all(gives_result));
        require!(returns, "a `musttail` call must be followed at once by a `ret` of its result");

        let convention = f.global().as_function().map(|info| info.convention);
        require!(convention == Some(call.info.convention), "a `musttail` call needs its caller's calling convention");
        let (ours, theirs) = (cx.signature(f.global().value_type), cx.signature(call.info.function_type));
        let any_parameters = TAIL_CONVENTIONS.contains(&call.info.convention) && !ours.variadic;
        let same_parameters =
            ours.params == theirs.params && same_abi(cx, cx.global_attrs(f.id), call.info.attrs, ours.params.len());
        require!(
            ours.result == theirs.result
                && ours.variadic == theirs.variadic
                && (same_parameters
                    || any_parameters
                    || call.function().is_some_and(|id| is_declared_intrinsic(cx, id))),
            "a `musttail` call needs its caller's signature, with each parameter passed in the same way"
        );
        Ok(())
    }
}

fn same_abi(cx: &Context, first: AttrList, second: AttrList, params: usize) -> bool {
    let abi = |list, index| ABI_ATTRS.map(|kind| cx.attr(cx.param_attrs(list, index), kind));
    (0..params).all(|index| abi(first, index) == abi(second, index))
}
