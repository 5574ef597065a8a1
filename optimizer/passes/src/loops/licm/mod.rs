//! `licm`: loop-invariant code motion (LICM). It hoists invariant code to the preheader, sinks code that only matters
//! after the loop to its exit, and promotes memory that the loop alone uses to an SSA value.
//!
//! An instruction that may be undefined, such as a load or a division, is only hoisted if the first iteration is
//! certain to reach it. Inner loops go first, so code can leave a whole nest.

mod promote;

use llathe_ir::{AttrKind, Block, Editor, Effects, Function, Inst, Op, Symbol};

use super::cloning::drop_scopes;
use super::memory::{LoopMemory, plain_access};
use crate::analysis::alias::{Aliases, is_invariant};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::utils::speculate::{hoist, is_safe_to_load};
use crate::{PassContext, RemarkKind};

/// In a loop with more blocks, such as an interpreter's, a conditional block is too rare to be worth a register.
const MAX_BLOCKS_TO_SPECULATE: usize = 48;
/// How many loops one instruction may leave, which keeps the cost of a deep nest linear.
const MAX_LEVELS: u32 = 12;

/// Unless it `speculates`, nothing runs ahead of a loop that its first iteration might not have run.
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, speculates: bool) {
    let mut aliases = context.aliases();
    let mut slots = Vec::new();
    let mut heights = Vec::new();
    super::each_loop(ed, context, &mut |ed, context, target| {
        let height = target.children().filter_map(|inner| heights.get(inner.index())).max().map_or(1, |most| most + 1);
        heights.resize(target.index(), MAX_LEVELS);
        heights.push(height);
        if height > MAX_LEVELS {
            return;
        }
        let memory = LoopMemory::of(ed.view(), target);
        let mut mover = Mover { target, memory: memory.as_ref(), aliases: &mut aliases, speculates };
        mover.hoist_all(ed, context);
        // When a coroutine leaves a loop by suspending, its frame may be gone.
        if ed.has_attr(AttrKind::PresplitCoroutine) {
            return;
        }
        if let Some(memory) = &memory {
            promote::run(ed, context, target, memory, &mut aliases, speculates, &mut slots);
        }
        context.count("sunk", sink(ed, target));
    });
    promote::finish(ed, context, slots);
}

struct Mover<'a> {
    target: SimplifiedLoop<'a>,
    memory: Option<&'a LoopMemory>,
    aliases: &'a mut Aliases,
    speculates: bool,
}

impl Mover<'_> {
    fn hoist_all(&mut self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
        let target = self.target;
        let point = target.entry_point(ed.view());
        let mut prefix = MustExecute::default();
        for block in target.own_blocks() {
            let mut is_certain = prefix.reaches(ed.view(), target, block);
            if !target.runs_every_iteration(block) && target.blocks().len() > MAX_BLOCKS_TO_SPECULATE {
                continue;
            }
            let mut cursor = Some(ed.first_non_phi(block));
            while let Some(inst) = cursor {
                cursor = ed.next_inst(inst);
                if (is_certain || self.speculates) && self.can_hoist(ed.view(), context, inst, is_certain) {
                    let attachments = ed.attachments(inst);
                    hoist(ed, point, inst);
                    if is_certain {
                        ed.set_attachments(inst, attachments);
                        drop_scopes(ed, inst);
                    } else if let Some(tag) = ed.cx.attachment(attachments, Symbol::TBAA) {
                        // Reading through the wrong type is no error until the value is used.
                        ed.set_attachment(inst, Symbol::TBAA, Some(tag));
                    }
                    context.count("hoisted", 1);
                } else if is_certain {
                    is_certain = !ed.effects(inst).contains(Effects::MAY_NOT_CONTINUE);
                }
            }
        }
    }

    fn can_hoist(&mut self, f: Function<'_>, context: &mut PassContext<'_>, inst: Inst, is_certain: bool) -> bool {
        if !f.operands(inst).iter().all(|&operand| self.target.is_invariant(f, operand)) {
            return false;
        }
        let effects = f.effects(inst);
        if !(effects - Effects::READS - Effects::MAY_BE_UNDEFINED).is_empty()
            || f.result_type(inst) == llathe_ir::Type::VOID
        {
            return false;
        } else if !effects.contains(Effects::READS) {
            return is_certain || effects.can_speculate();
        }
        let Some(memory) = self.memory else { return false };
        let Some((load, location)) = plain_access(f, inst).zip(memory.location(f, inst)) else {
            return is_certain && memory.writers.is_empty();
        };
        let obstacle = if !is_certain && !is_safe_to_load(f, load.pointer, load.ty, load.align) {
            "it runs only under a condition"
        } else if !is_invariant(f, &location) && memory.may_write(f, self.aliases, &location) {
            "the loop may write what it reads"
        } else {
            context.remark(RemarkKind::Passed, "Hoisted", f, inst, || "hoisted a load out of the loop".to_owned());
            return true;
        };
        context.remark(RemarkKind::Missed, "LoadStays", f, inst, || format!("a load stays in the loop, as {obstacle}"));
        false
    }
}

/// Follows the blocks of a loop in order, for as long as the first iteration cannot leave, stop or get stuck.
#[derive(Default)]
struct MustExecute {
    /// How many of the loop's blocks have been found harmless.
    passed: usize,
    is_over: bool,
}

impl MustExecute {
    /// Whether every entry of the loop reaches the start of `block`. Blocks must be asked about in order.
    fn reaches(&mut self, f: Function<'_>, target: SimplifiedLoop<'_>, block: Block) -> bool {
        while !self.is_over && target.blocks()[self.passed] != block {
            let earlier = target.blocks()[self.passed];
            self.passed += 1;
            let is_inner = || target.children().any(|inner| inner.header() == earlier);
            self.is_over = f.successors(earlier).any(|next| !target.contains(next))
                || is_inner() && !f.has_attr(AttrKind::WillReturn)
                || f.block_insts(earlier).any(|inst| f.effects(inst).contains(Effects::MAY_NOT_CONTINUE));
        }
        !self.is_over && target.runs_every_iteration(block)
    }
}

/// Moves the pure instructions that only the code after the loop uses to its one exit.
fn sink(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>) -> usize {
    let Some((from, exit)) = target.single_exit_edge().filter(|&(_, exit)| ed.has_one_use(exit)) else { return 0 };
    let Some(mut point) = ed.insertion_point(exit) else { return 0 };
    let mut moved = 0;
    let mut cursor = ed.prev_inst(ed.terminator(from));
    while let Some(inst) = cursor.filter(|&inst| ed.op(inst) != Op::Phi) {
        cursor = ed.prev_inst(inst);
        let is_needed_inside = ed.uses(inst).any(|site| target.contains(ed.use_block(site)));
        if !is_needed_inside && !ed.is_unused(inst) && ed.effects(inst).can_speculate() {
            ed.move_before(point, inst);
            (point, moved) = (inst, moved + 1);
        }
    }
    moved
}
