//! `lower-expect`: turns `llvm.expect` into the weights of the branch or switch that tests it.
//!
//! Only terminators are looked at. An `llvm.expect` elsewhere is left to the peephole rules, which drop it.

use llathe_ir::{Editor, Function, Inst, IntPredicate, Intrinsic, MdNode, MdOperand, Op, Symbol, Type, Value};

use crate::PassContext;

/// The probability that a plain `llvm.expect` stands for.
const LIKELY: f64 = 2000.0 / 2001.0;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let ends = ed.blocks().map(|block| ed.terminator(block));
    let found: Vec<_> = ends.filter_map(|end| Some((end, expectation(ed.view(), end)?))).collect();
    context.count("lowered", found.len());
    for &(end, Expectation { edge, probability, .. }) in &found {
        let (cx, edges) = (ed.cx, ed.successors(ed.block_of(end)).count());
        let share = |index| if index == edge { probability } else { (1.0 - probability) / (edges - 1) as f64 };
        let weight = |index| MdOperand::Value(cx.int(Type::I32, (share(index) * 2001.0).round() as i64));
        let words = ["branch_weights", "expected"].map(|word| MdOperand::String(cx.symbol(word)));
        let weights = MdNode::Tuple(words.into_iter().chain((0..edges).map(weight)).collect());
        ed.set_attachment(end, Symbol::PROF, Some(cx.intern_md(weights)));
    }
    for (_, Expectation { call, .. }) in found {
        // In unreachable code a call may be its own operand.
        if ed.is_placed(call) && ed.operand(call, 1) != call.into() {
            ed.replace(call, ed.operand(call, 1));
        }
    }
}

#[derive(Clone, Copy)]
struct Expectation {
    call: Inst,
    /// The position of the expected edge.
    edge: usize,
    probability: f64,
}

fn expectation(f: Function<'_>, end: Inst) -> Option<Expectation> {
    let tested = *f.operands(end).first().filter(|_| matches!(f.op(end), Op::CondBr | Op::Switch))?;
    let (predicate, value, other) = match f.match_icmp(tested) {
        Some(comparison) if f.op(end) == Op::CondBr => comparison,
        _ => (IntPredicate::Eq, tested, Value::TRUE),
    };
    let call = value.as_inst()?;
    let probability = match f.intrinsic(call)? {
        Intrinsic::Expect => LIKELY,
        Intrinsic::ExpectWithProbability => f64::from_bits(f.cx.as_float(f.operand(call, 3))? as u64),
        _ => return None,
    };
    let expected = f.operand(call, 2);
    if !predicate.is_equality() || f.cx.as_int(expected).is_none() || f.cx.as_int(other).is_none() {
        return None;
    }
    let edge = match f.op(end) {
        Op::Switch => f.cases(end).position(|case| case.0 == expected).map_or(0, |index| index + 1),
        _ => usize::from((expected == other) != (predicate == IntPredicate::Eq)),
    };
    Some(Expectation { call, edge, probability })
}
