//! Which calls may be inlined without changing what the program does.

use llathe_ir::{AttrKind, Call, Function, Inst, Op};

use super::Refusal;
use super::attributes::are_compatible;
use crate::module::function_attrs::awaits_instrumentation;

fn refuse_if(condition: bool, reason: &'static str) -> Result<(), Refusal> {
    if condition { Err(Refusal::Because(reason)) } else { Ok(()) }
}

/// Checks all that does not depend on the callee's instructions.
pub(super) fn check_call(caller: Function<'_>, inst: Inst, callee: Function<'_>) -> Result<(), Refusal> {
    let cx = caller.cx;
    let call = caller.call(inst).expect("it is a call");
    let [ours, theirs] = [caller, callee].map(|f| f.global().as_function().expect("it is a function"));
    let [site, _] = call.function_attrs();
    let is_overridden = cx.has_attr(site, AttrKind::AlwaysInline) && !cx.has_attr(site, AttrKind::NoInline);
    refuse_if(call.has_attr(AttrKind::NoInline) && !is_overridden, "it is marked noinline")?;
    let (data, is_forced) = (callee.global(), call.has_attr(AttrKind::AlwaysInline));
    refuse_if(data.linkage.is_interposable() || data.is_interposable() && !is_forced, "the linker may replace it")?;
    refuse_if(caller.has_attr(AttrKind::Naked), "the caller has no frame")?;
    refuse_if(awaits_instrumentation(callee), "its entry and exit are yet to be instrumented")?;
    let is_special = [AttrKind::Naked, AttrKind::PresplitCoroutine, AttrKind::ReturnsTwice]
        .iter()
        .any(|&kind| callee.has_attr(kind));
    refuse_if(is_special || theirs.prologue.is_some(), "it manages its own frame")?;
    refuse_if(!callee.labels().is_empty(), "the address of one of its blocks is taken")?;
    refuse_if(call.info.convention != theirs.convention, "the call has another calling convention")?;
    refuse_if(call.is_must_tail() || !call.info.bundles.is_empty(), "the call is musttail or has operand bundles")?;
    let passing = [AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];
    for index in 0..call.args.len() {
        refuse_if(
            passing.iter().any(|&kind| call.arg_has_attr(index, kind)),
            "an argument is passed in a special way",
        )?;
        let can_copy = |(ty, _)| {
            cx.alloc_size(ty).is_some()
                && caller.type_of(call.args[index]).address_space() == Some(cx.data_layout().alloca_space)
        };
        refuse_if(!call.by_value(index).is_none_or(can_copy), "a byval argument cannot be copied")?;
    }
    refuse_if(
        super::progress::must_not_spin(caller) && super::progress::may_spin(callee),
        "it may loop for ever, which the caller must not",
    )?;
    refuse_if(theirs.gc.is_some() && theirs.gc != ours.gc, "it uses another garbage collector")?;
    if let Op::Invoke(_) = caller.op(inst) {
        let unwind = caller.block_operand(inst, caller.operands(inst).len() - 1);
        let is_funclet = !matches!(caller.op(caller.first_non_phi(unwind)), Op::LandingPad { .. });
        let lands = || callee.insts().any(|inst| matches!(callee.op(inst), Op::LandingPad { .. } | Op::Resume));
        refuse_if(
            is_funclet && theirs.personality.is_some() && lands(),
            "its landing pads cannot unwind to a funclet",
        )?;
        // An intrinsic cannot be invoked, so what one throws would miss the landing pad.
        let is_unknown =
            |it: &Call<'_>| it.is_intrinsic() && it.intrinsic().is_none() && it.declared_intrinsic().is_none();
        refuse_if(
            callee
                .insts()
                .filter_map(|inst| callee.call(inst))
                .any(|it| is_unknown(&it) && !it.has_attr(AttrKind::NoUnwind)),
            "it calls an unknown intrinsic that may unwind",
        )?;
    }
    let [ours, theirs] = [ours, theirs].map(|info| cx.function_attrs(info.attrs));
    refuse_if(
        ours != theirs && !are_compatible(cx, ours, theirs, is_forced),
        "its attributes or target features differ from the caller's",
    )
}

/// Checks one live instruction of the callee.
pub(super) fn check_inst(
    caller: Function<'_>,
    callee: Function<'_>,
    inst: Inst,
    is_forced: bool,
    may_recurse: bool,
) -> Result<(), Refusal> {
    let personality = |f: Function<'_>| f.global().as_function().and_then(|info| info.personality);
    match callee.op(inst) {
        Op::Alloca { .. } => {
            refuse_if(!is_forced && !callee.is_static_alloca(inst), "it allocates a variable amount of stack")
        }
        Op::LandingPad { .. } | Op::Resume => {
            refuse_if(personality(caller) != personality(callee), "it has another personality")
        }
        Op::IndirectBr | Op::CallBr(_) => Err(Refusal::Because("it has an indirect branch")),
        op if op.is_pad() => Err(Refusal::Because("it has exception funclets")),
        Op::Call(_) | Op::Invoke(_) => {
            let call = callee.call(inst).expect("it is a call");
            refuse_if(call.depends_on_frame(), "it looks at its own frame")?;
            refuse_if(!may_recurse && call.function() == Some(callee.id), "it is recursive")?;
            refuse_if(
                call.is_must_tail() || call.has_attr(AttrKind::NoDuplicate),
                "it makes a musttail or noduplicate call",
            )
        }
        _ => Ok(()),
    }
}
