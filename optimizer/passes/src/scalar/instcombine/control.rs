//! Rules for branches, and for the order of operands and the place of an instruction.

use llathe_ir::{BinOp, Effects, Flags, MdNode, Op, Symbol, Value};

use super::Rewriter;
use crate::pattern::{Fired, Match, Node, require};

/// How far from the end of its block a load may stand and still sink.
const MAX_SCAN: usize = 8;

/// The rules that apply to any operation, once no other does.
pub(super) fn tidy(r: &mut Rewriter, n: &Node) -> Option<Fired> {
    let named = |name| move |value| (value, name);
    constant_to_the_right(r, n).map(named(TIDYING_RULES[0])).or_else(|| sink_to_user(r, n).map(named(TIDYING_RULES[1])))
}

pub(super) const TIDYING_RULES: [&str; 2] = ["constant_to_the_right", "sink_to_user"];

/// `C + x` => `x + C`; `C < x` => `x > C`
fn constant_to_the_right(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let first = usize::from(n.intrinsic.is_some());
    require(*r.operands(n.inst).get(first)? != n.a)?;
    // The attributes of a call belong to the positions of its arguments.
    if let Some(id) = n.intrinsic {
        return Some(r.intrinsic(id, &[n.a, n.b]));
    }
    Some(r.update(n.op, n.flags, &[n.a, n.b]))
}

/// Moves an instruction to the successor that holds its only use, where it runs less often and nearer to that use.
fn sink_to_user(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let user = r.users(n.inst).next().filter(|_| r.has_one_use(n.inst))?;
    let (from, to) = (r.block_of(n.inst), r.block_of(user));
    require(from != to && r.op(user) != Op::Phi && !r.op(user).is_pad() && r.single_predecessor(to)? == from)?;
    let effects = r.effects(n.inst);
    require((effects - Effects::READS - Effects::MAY_BE_UNDEFINED).is_empty() && n.ty != llathe_ir::Type::TOKEN)?;
    require(r.op(r.terminator(from)).is_plain_branch())?;
    if effects.contains(Effects::READS) {
        let mut later = r.block_insts_reversed(from).take(MAX_SCAN);
        require(later.find(|&inst| inst == n.inst || r.effects(inst).contains(Effects::WRITES))? == n.inst)?;
    }
    let start = r.insertion_point(to)?;
    r.move_before(start, n.inst);
    Some(n.value())
}

/// `br ~c, a, b` => `br c, b, a`
pub(super) fn branch_on_not(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let condition = r.not_of(n.a)?;
    if let Some(weights) = r.attachment(n.inst, Symbol::PROF) {
        let mut entries = r.cx.md_tuple(weights).to_vec();
        if let [.., if_true, if_false] = &mut entries[..] {
            std::mem::swap(if_true, if_false);
        }
        let swapped = r.cx.intern_md(MdNode::Tuple(entries.into()));
        r.set_attachment(n.inst, Symbol::PROF, Some(swapped));
    }
    Some(r.update(n.op, n.flags, &[condition, n.c, n.b]))
}

/// `switch x + C`, `switch zext x` => `switch x`, with its cases adjusted
pub(super) fn switch_on_source(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = r.node(n.a)?;
    let adjust = |(case, _)| match r.extension_of(n.a) {
        Some((source, signed)) => r.narrowed(case, r.type_of(source), signed),
        None => r.folded(BinOp::Sub, Flags::empty(), case, inner.b),
    };
    require(r.extension_of(n.a).is_some() || r.with_imm(n.a, BinOp::Add).is_some())?;
    let cases = r.cases(n.inst).map(adjust).collect::<Option<Vec<_>>>()?;
    r.set_operand(n.inst, 0, inner.a);
    for (index, case) in cases.into_iter().enumerate() {
        r.set_operand(n.inst, 2 + 2 * index, case);
    }
    Some(n.value())
}
