//! `lcssa`: loop-closed SSA form (LCSSA), in which a loop's values reach later code only through phis in its exits.
//!
//! A transform forms LCSSA for its loop just before it copies or bypasses it. From each outside use the graph is walked
//! backwards to the exits, so no dominator tree is needed.

use llathe_ir::{Block, Editor, Function, Inst, Type, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::PassContext;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::utils::promote::sole_incoming;

/// How many blocks may be walked over to put one loop in LCSSA form for a transform.
const TRANSFORM_BUDGET: usize = 600;
/// How many blocks the pass may walk over, for each instruction of the function.
const PASS_BUDGET: usize = 64;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let (before, mut budget) = (ed.inst_count(), ed.inst_count() * PASS_BUDGET);
    super::each_loop(ed, context, &mut |ed, _, target| {
        // What inner loops hand out has passed through their own exits, which may lie outside this loop too.
        budget = budget.saturating_sub(target.blocks().len());
        if budget > 0 {
            form_lcssa_within(ed, target, target.blocks(), &mut budget);
        }
    });
    context.count("phis", ed.inst_count().saturating_sub(before));
}

/// Forms LCSSA for the values of `blocks`, which are some of the loop's. It fails if the exits are shared or far from
/// the uses.
#[must_use]
pub(crate) fn form_lcssa(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, blocks: &[Block]) -> bool {
    form_lcssa_within(ed, target, blocks, &mut { TRANSFORM_BUDGET })
}

fn form_lcssa_within(ed: &mut Editor<'_>, target: SimplifiedLoop<'_>, blocks: &[Block], budget: &mut usize) -> bool {
    let Some(exits) = target.dedicated_exits(ed.view()) else { return false };
    for &block in blocks {
        let mut cursor = ed.first_inst(block);
        while let Some(inst) = cursor {
            cursor = ed.next_inst(inst);
            let sites: SmallVec<[Use; 4]> =
                ed.uses(inst).filter(|&site| !target.contains(ed.use_block(site))).collect();
            if sites.is_empty() {
                continue;
            } else if ed.result_type(inst) == Type::TOKEN {
                return false;
            }
            if let [exit] = exits[..] {
                let phi = exit_phi(ed, exit, inst);
                sites.iter().for_each(|site| ed.set_operand(site.user, site.index, phi));
            } else if let Some(region) = Region::behind(ed.view(), target, &sites, budget) {
                region.reroute(ed, inst, &sites);
            } else {
                return false;
            }
        }
    }
    true
}

fn exit_phi(ed: &mut Editor<'_>, exit: Block, inst: Inst) -> Value {
    let entries: SmallVec<[Value; 4]> = ed.predecessors(exit).flat_map(|pred| [inst.into(), pred.into()]).collect();
    let phi = ed.add_phi(exit, ed.result_type(inst));
    ed.push_operands(phi, &entries);
    ed.inherit_name(phi, inst);
    phi.into()
}

/// The blocks on the paths from a loop to some uses after it.
#[derive(Default)]
struct Region {
    exits: Vec<Block>,
    others: Vec<Block>,
}

impl Region {
    fn behind(f: Function<'_>, target: SimplifiedLoop<'_>, sites: &[Use], budget: &mut usize) -> Option<Self> {
        let (mut region, mut seen) = (Self::default(), rustc_hash::FxHashSet::default());
        let mut work: Vec<Block> = sites.iter().map(|&site| f.use_block(site)).collect();
        while let Some(block) = work.pop() {
            *budget = budget.checked_sub(1)?;
            if !seen.insert(block) {
                continue;
            } else if f.predecessors(block).next().is_some_and(|pred| target.contains(pred)) {
                region.exits.push(block);
            } else {
                region.others.push(block);
                work.extend(f.predecessors(block));
            }
        }
        Some(region)
    }

    /// Gives each block of the region a phi, and then removes those that merge nothing.
    fn reroute(self, ed: &mut Editor<'_>, inst: Inst, sites: &[Use]) {
        let ty = ed.result_type(inst);
        let mut values: FxHashMap<Block, Value> =
            self.exits.iter().map(|&exit| (exit, exit_phi(ed, exit, inst))).collect();
        if let [exit] = self.exits[..] {
            return sites.iter().for_each(|site| ed.set_operand(site.user, site.index, values[&exit]));
        }
        let first_join = ed.inst_id_bound();
        values.extend(self.others.iter().map(|&block| (block, ed.add_phi(block, ty).into())));
        let mut joins: Vec<Inst> = ed.insts_since(first_join).collect();
        for &phi in &joins {
            let preds = ed.predecessors(ed.block_of(phi));
            let entries: SmallVec<[Value; 4]> = preds.flat_map(|pred| [values[&pred], pred.into()]).collect();
            ed.push_operands(phi, &entries);
        }
        sites.iter().for_each(|&site| ed.set_operand(site.user, site.index, values[&ed.use_block(site)]));
        while let Some(phi) = joins.pop() {
            let unreached = || ed.operands(phi).is_empty().then(|| ed.cx.poison(ty));
            if let Some(value) = ed.is_placed(phi).then(|| sole_incoming(ed.view(), phi).or_else(unreached)).flatten() {
                joins.extend(ed.users(phi).filter(|user| user.as_u32() as usize >= first_join));
                ed.replace(phi, value);
            }
        }
    }
}
