//! Removes everything that is not proved to matter, branches and cycles of phis included (Cytron et al.).
//!
//! An instruction is live if it has an effect or something live uses it. A branch is live if it decides whether a
//! block with something live in it runs. Loops stay, as they may never end, unless the function must make progress.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, PostDomTree};
use llathe_ir::{AttrKind, Block, Editor, Function, Inst, Op};
use smallvec::SmallVec;

use crate::utils::branches::delete_unreachable_blocks;
use crate::{PassContext, RemarkKind};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    delete_unreachable_blocks(ed, context);
    let (cfg, tree) = (context.analysis::<Cfg>(ed.view()), context.analysis::<PostDomTree>(ed.view()));
    let live = find_live(ed.view(), &cfg, &tree);
    let insts = cfg.reverse_postorder().iter().flat_map(|&block| ed.block_insts(block));
    let (branches, values): (Vec<Inst>, Vec<Inst>) =
        insts.filter(|&inst| !live[inst] && ed.op(inst) != Op::Br).partition(|&inst| ed.op(inst).is_terminator());
    context.count("removed", values.len());
    context.count("branches", branches.len());
    if !branches.is_empty() {
        let distances = distances_to_exits(&cfg, &tree);
        for branch in branches {
            context.remark(RemarkKind::Passed, "DeadBranch", ed.view(), branch, || {
                "branch removed: nothing that matters depends on it".into()
            });
            // All ways lead to the same live code. The shortest cannot close a cycle.
            let block = ed.block_of(branch);
            let target = ed.successors(block).min_by_key(|&target| distances[target]).expect("a branch has a target");
            ed.fold_to_branch(block, target);
        }
    }
    values.iter().for_each(|&inst| ed.truncate_operands(inst, 0));
    values.iter().for_each(|&inst| ed.erase(inst));
    delete_unreachable_blocks(ed, context);
}

fn find_live(f: Function<'_>, cfg: &Cfg, tree: &PostDomTree) -> SecondaryMap<Inst, bool> {
    let mut deciders = control_dependences(f, cfg, tree);
    let keeps_loops = !f.has_attr(AttrKind::MustProgress) && !f.has_attr(AttrKind::WillReturn);
    let mut work: Vec<Inst> = tree.exits().iter().map(|&exit| f.terminator(exit)).collect();
    for &block in cfg.reverse_postorder() {
        let may_spin = keeps_loops && f.successors(block).any(|target| cfg.is_retreating(block, target));
        let matters = |&inst: &Inst| if f.op(inst).is_plain_branch() { may_spin } else { !f.effects(inst).can_drop() };
        work.extend(f.block_insts(block).filter(matters));
    }
    let mut live = SecondaryMap::with_capacity(f.inst_id_bound());
    while let Some(inst) = work.pop() {
        if std::mem::replace(&mut live[inst], true) {
            continue;
        }
        work.extend(f.operand_insts(inst));
        work.extend(std::mem::take(&mut deciders[f.block_of(inst)]));
        if f.op(inst) == Op::Phi {
            work.extend(f.incoming(inst).map(|entry| f.terminator(entry.1)));
        }
    }
    live
}

/// For each block, the terminators that decide whether it runs.
fn control_dependences(f: Function<'_>, cfg: &Cfg, tree: &PostDomTree) -> SecondaryMap<Block, SmallVec<[Inst; 2]>> {
    let mut deciders = SecondaryMap::<Block, SmallVec<[Inst; 2]>>::with_capacity(f.block_id_bound());
    for &block in cfg.reverse_postorder() {
        let (branch, join) = (f.terminator(block), tree.parent(block));
        for target in f.successors(block) {
            let mut runner = Some(target);
            while let Some(next) = runner.filter(|&next| runner != join && deciders[next].last() != Some(&branch)) {
                deciders[next].push(branch);
                runner = tree.parent(next);
            }
        }
    }
    deciders
}

/// For each block, a number that is lower for one of its successors, unless it is an exit.
fn distances_to_exits(cfg: &Cfg, tree: &PostDomTree) -> SecondaryMap<Block, usize> {
    let (mut distances, mut order) = (SecondaryMap::with_default(usize::MAX), tree.exits().to_vec());
    order.iter().for_each(|&exit| distances[exit] = 0);
    let mut next = 0;
    while let Some(&block) = order.get(next) {
        next += 1;
        for &pred in cfg.predecessors(block) {
            if distances[pred] == usize::MAX {
                distances[pred] = next;
                order.push(pred);
            }
        }
    }
    distances
}
