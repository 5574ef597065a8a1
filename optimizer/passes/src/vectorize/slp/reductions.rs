//! Sums, products, minima and their like, of terms that do the same to consecutive elements.

use llathe_ir::{BinOp, Editor, Flags, Function, Inst, Intrinsic, Op, ReductionOp, Value};

use super::tree::Tree;
use super::{WINDOW, runs};
use crate::analysis::alias::Aliases;
use crate::loops::memory::{PlainAccess, plain_access};
use crate::vectorize::{costs, is_lane_type, lane_operands, reduce};
use crate::{PassContext, RemarkKind};

const MIN_TERMS: usize = 4;
/// The shuffles at the end are long, and each waits for the one before.
const MIN_GAIN: i32 = 4;

/// How an instruction combines its two operands, if their order and grouping do not matter.
fn combination(f: Function<'_>, inst: Inst) -> Option<ReductionOp> {
    use {BinOp::*, Intrinsic::*};
    match f.op(inst) {
        Op::Binary(op @ (Add | Mul | And | Or | Xor)) => Some(ReductionOp::Binary(op)),
        Op::Binary(op @ (FAdd | FMul)) if f.flags(inst).contains(Flags::REASSOC) => Some(ReductionOp::Binary(op)),
        Op::Call(_) => f.intrinsic(inst).filter(|id| matches!(id, SMin | SMax | UMin | UMax)).map(ReductionOp::MinMax),
        _ => None,
    }
}

/// Whether `inst` is a part of the reduction that `user` is one of.
fn is_link(f: Function<'_>, inst: Inst, user: Inst, op: ReductionOp) -> bool {
    combination(f, inst) == Some(op) && f.has_one_use(inst) && f.block_of(inst) == f.block_of(user)
}

/// Whether an instruction is the last of a reduction with more than two terms.
pub(super) fn is_root(f: Function<'_>, inst: Inst) -> bool {
    combination(f, inst).is_some_and(|op| {
        f.operand_insts(inst).any(|inner| is_link(f, inner, inst, op))
            && !f.users(inst).take(1).any(|user| combination(f, user) == Some(op) && is_link(f, inst, user, op))
    })
}

/// The load that a term is computed from, by way of its first operands.
fn first_load(f: Function<'_>, term: Value) -> Option<PlainAccess> {
    let first = |&inst: &Inst| lane_operands(f, inst)?.iter().find_map(|operand| operand.as_inst());
    std::iter::successors(term.as_inst(), first).take(5).find_map(|inst| plain_access(f, inst))
}

pub(super) fn try_root(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    aliases: &mut Aliases,
    root: Inst,
    register: u32,
) -> Option<()> {
    let (f, ty) = (ed.view(), ed.result_type(root));
    let op = combination(f, root).filter(|_| is_lane_type(ty) && ty != llathe_ir::Type::I1)?;
    let (mut links, mut terms, mut visited) = (vec![root], Vec::new(), 0);
    while let Some(&link) = links.get(visited) {
        visited += 1;
        for &operand in lane_operands(f, link)? {
            match operand.as_inst().filter(|&inst| links.len() < 2 * WINDOW && is_link(f, inst, link, op)) {
                Some(inst) => links.push(inst),
                None => terms.push((operand, None)),
            }
        }
    }
    (terms.len() >= MIN_TERMS).then_some(())?;
    terms.iter_mut().for_each(|term| term.1 = first_load(f, term.0));
    let loads: Vec<PlainAccess> = terms.iter().filter_map(|term| term.1).collect();
    let run = runs(f, &loads).into_iter().max_by_key(Vec::len).filter(|run| run.len() >= MIN_TERMS)?;
    let take = |load: &PlainAccess| {
        let index = terms.iter().position(|term| term.1.is_some_and(|it| it.inst == load.inst))?;
        Some(terms.remove(index).0)
    };
    let count = 1 << run.len().min(WINDOW).ilog2();
    let tree = Tree::new(f, run[..count as usize].iter().map(take).collect::<Option<_>>()?, &[], root, aliases);
    let bits = costs::lane_bits(f, ty);
    let folding = costs::registers(bits, count, register) + 2 * count.min(register / bits).ilog2();
    let gain =
        tree.gain(f, register, links.clone()) + (count as i32 - 1) * costs::scalar(f, root) as i32 - folding as i32;
    (gain >= MIN_GAIN).then_some(())?;
    context.remark(RemarkKind::Passed, "ReductionVectorized", f, root, || {
        format!("vectorized a reduction of {count} terms, which saves about {gain} instructions")
    });
    context.count("reductions", 1);
    let vector = tree.emit(ed);
    let build = &mut ed.before(root);
    let reduced = reduce(build, op, vector);
    let total = terms.iter().fold(reduced, |total, &(term, _)| match op {
        ReductionOp::Binary(op) => {
            build.binary_with(op, if ty.is_float() { Flags::REASSOC } else { Flags::empty() }, total, term)
        }
        ReductionOp::MinMax(id) => build.call(id, ty, &[total, term]),
    });
    ed.replace(root, total);
    links[1..].iter().for_each(|&link| ed.erase(link));
    tree.erase_scalars(ed);
    Some(())
}
