//! What a call is worth inlining, for an engine.
//!
//! A direct call takes an engine about as long as five instructions, but leaves it no value in a register. So most is
//! gained in loops and from callees that call nothing. All the copies of one callee share an allowance, since most of
//! the code that a flat threshold adds is a few helpers with hundreds of calls. Costs are on the scale of `cost`.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Function, Inst};

use super::Refusal;
use super::cost::{self, Plan};
use crate::PassContext;
use crate::analysis::CallGraph;
use crate::analysis::call_graph::HUGE;
use crate::analysis::heat::{self, Heat};

/// A copy that costs no more than this is no larger than the call.
const FREE: i32 = -20;
/// What a copy may cost on an unlikely path, and in a huge function.
const SMALL: i32 = 25;
/// What any one copy may cost, and what all copies of a callee may together.
const PLAIN: (i32, i32) = (50, 1000);
const LOOPING: (i32, i32) = (120, 4000);
/// The bonus for a callee that calls nothing.
const LEAF: i32 = 70;
/// A callee of no more instructions is often free, which needs no heat.
const TINY: usize = 16;

pub(super) struct Scales<'a> {
    graph: &'a CallGraph,
    /// The heat of the caller's blocks, found when a decision first depends on it.
    heat: Option<SecondaryMap<Block, Heat>>,
}

impl<'a> Scales<'a> {
    pub fn new(graph: &'a CallGraph) -> Self {
        Self { graph, heat: None }
    }

    /// The plan for a call that is worth it. `origin` is the block of the caller's own call that it is, or came from.
    /// The cost is at most `limit`, or in a loop twice that.
    pub fn plan(
        &mut self,
        caller: Function<'_>,
        (call, origin): (Inst, Block),
        callee: Function<'_>,
        limit: i32,
        context: &mut PassContext<'_>,
    ) -> Result<Plan, Refusal> {
        let limit = if caller.inst_count() > HUGE { SMALL.min(limit) } else { limit };
        let calls = self.graph.call_count(callee.id).clamp(1, 1 << 20) as i32;
        let mut heat =
            || self.heat.get_or_insert_with(|| heat::of_blocks(caller, &context.analysis::<Cfg>(caller)))[origin];
        // The walk of a large callee stops at the most that this place could allow.
        let most = match (callee.inst_count() > TINY).then(&mut heat) {
            Some(Heat::Cold) => FREE,
            Some(Heat::Unlikely) => SMALL.min(limit),
            Some(Heat::Plain) => limit,
            Some(Heat::Looping) | None => 2 * limit,
        };
        let mut plan = cost::plan(caller, call, callee, most)?;
        if plan.cost <= FREE {
            return Ok(plan);
        }
        let worth =
            |(each, all): (i32, i32)| each.max(all / calls) + 2 * plan.savings + if plan.calls { 0 } else { LEAF };
        plan.threshold = match heat() {
            Heat::Cold => FREE,
            Heat::Unlikely => SMALL.min(limit),
            // A callee that loops takes long enough to hide its call.
            Heat::Plain if plan.cost > PLAIN.0 && Cfg::new(&callee).has_cycle() => (worth(PLAIN) / 2).min(limit),
            Heat::Plain => worth(PLAIN).min(limit),
            Heat::Looping => worth(LOOPING).min(2 * limit),
        };
        if plan.cost > plan.threshold { Err(Refusal::TooCostly(plan.threshold)) } else { Ok(plan) }
    }
}
