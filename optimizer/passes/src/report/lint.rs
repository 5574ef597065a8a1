//! `lint`: valid instructions that are undefined whenever they run, or are most likely mistakes.

use std::fmt::Write;

use llathe_ir::text::Listing;
use llathe_ir::{Align, AttrKind, BinOp, Call, Function, Inst, Intrinsic, Op, TailKind, Value};

use crate::PassContext;
use crate::analysis::address::{Address, strip_constant_offsets};
use crate::analysis::alias::Location;

type Finding = Option<&'static str>;

/// Gives the number of findings.
#[inline(never)]
pub(crate) fn run(f: Function<'_>, context: &mut PassContext<'_>) -> usize {
    let findings: Vec<(Inst, &str)> = f.insts().filter_map(|inst| Some((inst, check(f, inst)?))).collect();
    if !findings.is_empty() {
        let (listing, mut text) = (Listing::new(f), String::new());
        for &(inst, finding) in &findings {
            _ = writeln!(text, "lint: in @{}: {finding}\n  {}", f.cx.global_label(f.id), listing.inst(inst));
        }
        context.print(text);
    }
    context.count("findings", findings.len());
    findings.len()
}

fn when(condition: bool, finding: &'static str) -> Finding {
    condition.then_some(finding)
}

fn check(f: Function<'_>, inst: Inst) -> Finding {
    let cx = f.cx;
    let reaches =
        |value, limit: Option<u64>| cx.as_u64(value).zip(limit).is_some_and(|(number, limit)| number >= limit);
    match (f.op(inst), f.operands(inst)) {
        (Op::Load(access), &[pointer]) => {
            check_access(f, pointer, cx.store_size(f.result_type(inst)), access.align, false)
        }
        (Op::Store(access), &[value, pointer])
        | (Op::AtomicRmw(_, access), &[pointer, value])
        | (Op::CmpXchg { access, .. }, &[pointer, value, _]) => {
            check_access(f, pointer, cx.store_size(f.type_of(value)), access.align, true)
        }
        (Op::Binary(op), &[_, divisor]) if op.is_division() => {
            when(cx.is_zero(divisor) || cx.is_undef_or_poison(divisor), "undefined: division by zero")
        }
        (Op::Binary(BinOp::Shl | BinOp::LShr | BinOp::AShr), &[_, amount]) => {
            when(reaches(amount, f.result_type(inst).int_width().map(u64::from)), "poison: shift by the width or more")
        }
        (Op::ExtractElement, &[vector, index]) | (Op::InsertElement, &[vector, _, index]) => {
            when(reaches(index, cx.element_count(f.type_of(vector))), "poison: the vector has no such lane")
        }
        (Op::CondBr | Op::Switch | Op::IndirectBr, operands) => {
            when(cx.is_undef_or_poison(operands[0]), "undefined: branch on undef or poison")
        }
        (Op::Alloca { .. }, &[count]) => when(
            count.is_const() && f.block_of(inst) != f.entry(),
            "slow: alloca of fixed size outside the entry block",
        ),
        (Op::Ret, operands) => when(f.has_attr(AttrKind::NoReturn), "undefined: return from a noreturn function")
            .or(when(operands.iter().any(|&value| is_on_stack(f, value)), "unusual: returns the address of an alloca")),
        _ => check_call(f, inst, f.call(inst)?),
    }
}

fn is_on_stack(f: Function<'_>, value: Value) -> bool {
    f.type_of(value).is_ptr() && matches!(f.def(Address::of(f, value).base), Some((Op::Alloca { .. }, _)))
}

fn check_access(f: Function<'_>, pointer: Value, size: Option<u64>, align: Align, writes: bool) -> Finding {
    let (cx, (base, offset)) = (f.cx, strip_constant_offsets(f, pointer));
    let global = base.as_global().map(|id| cx.global(id));
    let object = match f.def(base) {
        Some((Op::Alloca { align, .. }, _)) => base.as_inst().and_then(|it| f.alloca_size(it)).zip(Some(Some(align))),
        _ => global
            .filter(|data| data.definitive_initializer().is_some())
            .and_then(|data| cx.alloc_size(data.value_type).zip(Some(data.align))),
    };
    let is_outside = |(len, _)| size.is_some_and(|size| offset < 0 || (offset as u64).saturating_add(size) > len);
    let is_misaligned = |known: Align| known.at_offset(offset as u64) < align;
    let is_read_only =
        global.is_some_and(|data| data.as_function().is_some() || data.as_variable().is_some_and(|it| it.is_constant));
    when(pointer == Value::NULL && !f.has_attr(AttrKind::NullPointerIsValid), "undefined: access through null")
        .or(when(cx.is_undef_or_poison(base), "undefined: access through undef or poison"))
        .or(when(writes && is_read_only, "undefined: write to a constant or a function"))
        .or(when(object.is_some_and(is_outside), "undefined: access outside its object"))
        .or(when(
            object.and_then(|it| it.1).is_some_and(is_misaligned),
            "undefined: the object is less aligned than the access says",
        ))
}

fn check_call(f: Function<'_>, inst: Inst, call: Call<'_>) -> Finding {
    let cx = f.cx;
    if let Some(target) = Location::of_destination(f, inst).filter(|it| it.size.is_some_and(|size| size > 0)) {
        let source = Location::of_source(f, inst);
        let distance = source.as_ref().and_then(|source| source.address.distance_to(&target.address));
        let overlaps = distance.is_some_and(|distance| distance != 0 && Some(distance.unsigned_abs()) < target.size);
        return check_access(f, call.args[0], target.size, Align::default(), true)
            .or_else(|| source.and_then(|_| check_access(f, call.args[1], target.size, Align::default(), false)))
            .or(when(
                overlaps && call.intrinsic() != Some(Intrinsic::MemMove),
                "undefined: memcpy of overlapping bytes",
            ));
    }
    let callee = call.callee.as_global().and_then(|id| cx.global(id).as_function());
    let args = || call.args.iter().copied().enumerate();
    let is_shared = |(index, arg): (usize, Value)| {
        let writes = |index| call.arg_access(index).contains(llathe_ir::ModRef::WRITE);
        call.arg_has_attr(index, AttrKind::NoAlias)
            && !cx.is_zero(arg)
            && args().any(|(other, same)| other != index && same == arg && (writes(index) || writes(other)))
    };
    let is_undefined = |(index, arg)| cx.is_undef_or_poison(arg) && call.arg_has_attr(index, AttrKind::NoUndef);
    let shows_frame = |(index, arg)| call.by_value(index).is_none() && is_on_stack(f, arg);
    when(call.callee == Value::NULL || cx.is_undef_or_poison(call.callee), "undefined: call of null, undef or poison")
        .or(when(callee.is_some() && call.function().is_none(), "unusual: the call's type is not the callee's"))
        .or(when(
            callee.is_some_and(|info| info.convention != call.info.convention),
            "undefined: the calling conventions differ",
        ))
        .or(when(args().any(is_undefined), "undefined: a noundef argument is undef or poison"))
        .or(when(args().any(is_shared), "unusual: a noalias argument is also another argument"))
        .or(when(
            call.info.tail == Some(TailKind::Tail) && args().any(shows_frame),
            "undefined: a tail call is given an alloca",
        ))
}
