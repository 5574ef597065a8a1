//! Moves each instruction down to the deepest block that dominates its uses, so that other paths do not run it.
//!
//! Nothing moves into a loop. A read moves only to a block that follows its own directly, and only past writes that
//! cannot alias it. Keeps the CFG.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Editor, Effects, Function, Inst, Op, Type};

use crate::analysis::LoopForest;
use crate::analysis::alias::Location;
use crate::{PassContext, RemarkKind};

/// Reads stay in a block that has more writes than this after them.
const MAX_WRITES: usize = 16;
/// How far up the dominator tree a place outside a loop is looked for.
const MAX_DEPTH: usize = 64;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let (cfg, tree) = (context.analysis::<Cfg>(ed.view()), context.analysis::<DomTree>(ed.view()));
    let (loops, mut aliases) = (context.analysis::<LoopForest>(ed.view()), context.aliases());
    let mut writes = Vec::new();
    for &block in cfg.reverse_postorder().iter().rev() {
        writes.clear();
        let mut cursor = ed.last_inst(block);
        while let Some(inst) = cursor {
            cursor = ed.prev_inst(inst);
            let (f, effects) = (ed.view(), ed.effects(inst));
            writes.extend(effects.contains(Effects::WRITES).then_some(inst));
            if !(effects - Effects::READS - Effects::MAY_BE_UNDEFINED).is_empty() || f.result_type(inst) == Type::TOKEN
            {
                continue;
            }
            let reads = effects.contains(Effects::READS);
            let Some(target) = destination(f, &tree, &loops, inst, reads) else { continue };
            let mut is_clobbered =
                |&write: &Inst| Location::of_access(f, inst).is_none_or(|at| aliases.may_write(f, write, &at));
            if reads && (writes.len() > MAX_WRITES || writes.iter().any(&mut is_clobbered)) {
                continue;
            }
            context.count("sunk", 1);
            context.remark(RemarkKind::Passed, "Sunk", f, inst, || {
                format!("{} moved to where it is needed", f.op(inst).keyword())
            });
            ed.move_before(ed.first_non_phi(target), inst);
        }
    }
}

fn destination(f: Function<'_>, tree: &DomTree, loops: &LoopForest, inst: Inst, reads: bool) -> Option<Block> {
    let home = f.block_of(inst);
    let mut common = None;
    for block in f.uses(inst).map(|site| f.use_block(site)).filter(|&block| tree.is_reachable(block)) {
        common =
            Some(Some(common.map_or(block, |common| tree.common_dominator(common, block))).filter(|&it| it != home)?);
    }
    let suits = |&block: &Block| {
        let first = f.op(f.first_non_phi(block));
        !first.is_pad()
            && loops.innermost(block).is_none_or(|inner| inner.contains(home))
            && (!reads || f.single_predecessor(block) == Some(home) && f.op(f.terminator(home)) != Op::IndirectBr)
    };
    std::iter::successors(common, |&block| tree.parent(block))
        .take(MAX_DEPTH)
        .take_while(|&block| block != home)
        .find(suits)
}
