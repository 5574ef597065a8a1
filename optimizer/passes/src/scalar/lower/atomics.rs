//! Turns atomic operations into plain loads and stores, for a program with one thread. Keeps the CFG.

use llathe_ir::{Access, BinOp, Builder, Editor, Flags, Inst, IntPredicate, Intrinsic, Op, RmwOp, Type, Value};

use crate::PassContext;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    for inst in ed.insts().collect::<Vec<_>>() {
        match ed.op(inst) {
            Op::Fence(..) => ed.erase(inst),
            Op::Load(access) if access.ordering.is_some() => ed.set_op(inst, Op::Load(unordered(access))),
            Op::Store(access) if access.ordering.is_some() => ed.set_op(inst, Op::Store(unordered(access))),
            Op::CmpXchg { access, .. } => compare_and_exchange(ed, inst, unordered(access)),
            Op::AtomicRmw(op, access) if read_modify_write(ed, inst, op, unordered(access)) => {}
            _ => continue,
        }
        context.count("lowered", 1);
    }
}

fn unordered(access: Access) -> Access {
    Access { volatile: access.volatile, ..Access::plain(access.align) }
}

fn compare_and_exchange(ed: &mut Editor<'_>, inst: Inst, access: Access) {
    let [pointer, expected, new] = [0, 1, 2].map(|index| ed.operand(inst, index));
    let (ty, empty) = (ed.type_of(new), ed.cx.poison(ed.result_type(inst)));
    let mut b = ed.before(inst);
    let old = b.emit(Op::Load(access), ty, Flags::empty(), &[pointer]).into();
    let matches = b.icmp(IntPredicate::Eq, old, expected);
    let kept = b.select(matches, new, old);
    b.emit(Op::Store(access), Type::VOID, Flags::empty(), &[kept, pointer]);
    let result = b.insert_value(empty, old, &[0]);
    let result = b.insert_value(result, matches, &[1]);
    ed.replace(inst, result);
}

fn read_modify_write(ed: &mut Editor<'_>, inst: Inst, op: RmwOp, access: Access) -> bool {
    let (pointer, operand, ty) = (ed.operand(inst, 0), ed.operand(inst, 1), ed.result_type(inst));
    let mut b = ed.before(inst);
    let old = b.emit(Op::Load(access), ty, Flags::empty(), &[pointer]);
    let Some(new) = combine(&mut b, op, old.into(), operand) else {
        ed.erase(old);
        return false;
    };
    b.emit(Op::Store(access), Type::VOID, Flags::empty(), &[new, pointer]);
    ed.inherit_name(old, inst);
    ed.replace(inst, old);
    true
}

fn combine(b: &mut Builder<'_, '_>, op: RmwOp, old: Value, operand: Value) -> Option<Value> {
    let (ty, cx) = (b.ed.type_of(old), b.ed.cx);
    let mut call = |id: Intrinsic| b.call(id, ty, &[old, operand]);
    Some(match op {
        RmwOp::Xchg => operand,
        RmwOp::Max => call(Intrinsic::SMax),
        RmwOp::Min => call(Intrinsic::SMin),
        RmwOp::UMax => call(Intrinsic::UMax),
        RmwOp::UMin => call(Intrinsic::UMin),
        RmwOp::FMax => call(Intrinsic::MaxNum),
        RmwOp::FMin => call(Intrinsic::MinNum),
        RmwOp::FMaximum => call(Intrinsic::Maximum),
        RmwOp::FMinimum => call(Intrinsic::Minimum),
        RmwOp::USubSat => call(Intrinsic::USubSat),
        RmwOp::Add => b.add(old, operand),
        RmwOp::Sub => b.sub(old, operand),
        RmwOp::And => b.and(old, operand),
        RmwOp::Or => b.or(old, operand),
        RmwOp::Xor => b.xor(old, operand),
        RmwOp::FAdd => b.binary(BinOp::FAdd, old, operand),
        RmwOp::FSub => b.binary(BinOp::FSub, old, operand),
        RmwOp::Nand => {
            let both = b.and(old, operand);
            b.not(both)
        }
        RmwOp::UIncWrap => {
            let (wraps, next) = (b.icmp(IntPredicate::Uge, old, operand), b.binary_imm(BinOp::Add, old, 1));
            b.select(wraps, cx.zero(ty), next)
        }
        RmwOp::UDecWrap => {
            // Zero wraps to the greatest value, so one comparison covers it and what is above the limit.
            let next = b.binary_imm(BinOp::Sub, old, 1);
            b.call(Intrinsic::UMin, ty, &[next, operand])
        }
        RmwOp::USubCond => {
            let (fits, difference) = (b.icmp(IntPredicate::Uge, old, operand), b.sub(old, operand));
            b.select(fits, difference, old)
        }
        _ => return None,
    })
}
