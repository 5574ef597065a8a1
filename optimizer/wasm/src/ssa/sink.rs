//! Decides which instructions are needed and in which block each goes.
//!
//! A pure instruction sinks towards its uses, but neither into nor out of a loop. A constant or frame address is
//! rematerialized at each use, unless keeping it in a local takes fewer bytes.

use super::{Function, Kind, Val};
use crate::code::Exit;
use crate::graph::{Groups, NONE, Nesting};

/// In place of a block: the value is computed again at each use.
pub(super) const REMATERIALIZED: u32 = NONE - 1;

pub(crate) struct Placement {
    /// The block of each value, or `REMATERIALIZED`, or `NONE` if nothing needs it.
    pub(super) block: Vec<u32>,
    pub(super) uses: Vec<u32>,
}

/// `nesting` is absent if the graph is irreducible; then nothing moves.
pub(crate) fn sink(function: &Function, nesting: Option<&Nesting>) -> Placement {
    let count = function.insts.len();
    let needed = find_needed(function);
    let mut sinker = Sinker { function, nesting, block: vec![NONE; count], uses: vec![0; count] };
    for (index, block) in (0..).zip(&function.blocks) {
        let copies = function.copies(block).iter().filter(|copy| needed[copy.phi as usize] > 0);
        let copied = copies.map(|copy| copy.value).filter(|&value| !function.is_constant(value));
        for value in copied.chain(function.exit_operands(block).iter().copied()) {
            sinker.note_uses(value, index, 1);
        }
    }
    let anchored = find_anchored(function, &needed);
    for value in (0..count as Val).rev().filter(|&value| needed[value as usize] > 0) {
        sinker.settle(value, anchored[value as usize]);
    }
    Placement { block: sinker.block, uses: sinker.uses }
}

/// Counts for each value the uses that some effect or exit depends on. A write counts as a use of itself.
fn find_needed(function: &Function) -> Vec<u32> {
    let inputs = Groups::new(function.insts.len(), function.copies.iter().map(|copy| (copy.phi, copy.value)));
    let mut needed = vec![0; function.insts.len()];
    let writes = (0..).zip(&function.insts).filter(|(_, inst)| matches!(inst.kind, Kind::Write | Kind::Guarded));
    let mut work: Vec<Val> = writes.map(|(value, _)| value).collect();
    work.extend(function.blocks.iter().flat_map(|block| function.exit_operands(block)));
    while let Some(value) = work.pop() {
        needed[value as usize] += 1;
        if needed[value as usize] == 1 {
            let is_phi = function.inst(value).kind == Kind::Phi;
            work.extend_from_slice(if is_phi { inputs.of(value) } else { function.operands(value) });
        }
    }
    needed
}

/// Finds the values that are best left where they are, because an operand that cannot follow reaches them on the stack.
fn find_anchored(function: &Function, needed: &[u32]) -> Vec<bool> {
    let mut anchored = Vec::with_capacity(needed.len());
    for (value, inst) in (0..).zip(&function.insts) {
        let holds = |&operand: &Val| {
            let other = function.inst(operand);
            let sole_use = needed[operand as usize] == 1 + u32::from(other.kind == Kind::Write);
            anchored[operand as usize] && sole_use && other.home == inst.home
        };
        anchored.push(match inst.kind {
            Kind::Pure => function.operands(value).iter().any(holds),
            Kind::Read | Kind::Write | Kind::Guarded => true,
            Kind::Parameter | Kind::Phi | Kind::Cheap => false,
        });
    }
    anchored
}

struct Sinker<'a> {
    function: &'a Function,
    nesting: Option<&'a Nesting>,
    /// Until a value is settled, the nearest block that dominates its uses.
    block: Vec<u32>,
    uses: Vec<u32>,
}

impl Sinker<'_> {
    fn note_uses(&mut self, value: Val, block: u32, count: u32) {
        self.uses[value as usize] += count;
        let inst = self.function.inst(value);
        let known = self.block[value as usize];
        if known == NONE {
            self.block[value as usize] = block;
        } else if known != block && known != inst.home {
            let movable = self.nesting.filter(|_| matches!(inst.kind, Kind::Pure | Kind::Cheap));
            let above = movable.map_or(inst.home, |nesting| nesting.common_dominator(known, block));
            self.block[value as usize] = self.before_try(above, inst.home);
        }
    }

    /// A `try` may be left half way, so what later blocks need is computed in its one predecessor.
    fn before_try(&self, block: u32, home: u32) -> u32 {
        block - u32::from(block != home && matches!(self.function.blocks[block as usize].exit, Exit::Try(_)))
    }

    /// Places a value whose users have all been placed.
    fn settle(&mut self, value: Val, anchored: bool) {
        let inst = self.function.inst(value);
        let (above_uses, uses) = (self.block[value as usize], self.uses[value as usize]);
        let block = match inst.kind {
            Kind::Cheap if !self.is_worth_a_local(value, uses) => REMATERIALIZED,
            Kind::Pure if inst.shared && uses == 1 && !anchored => above_uses,
            Kind::Cheap | Kind::Pure if !anchored => self.outside_other_loops(above_uses, inst.home),
            _ => inst.home,
        };
        self.block[value as usize] = block;
        let (user, times) = if block == REMATERIALIZED { (above_uses, uses) } else { (block, 1) };
        for &operand in self.function.operands(value) {
            self.note_uses(operand, user, times);
        }
    }

    /// The nearest dominator of `block` that is in the same loop as `home`, which dominates it.
    fn outside_other_loops(&self, mut block: u32, home: u32) -> u32 {
        let Some(nesting) = self.nesting else { return home };
        while nesting.loop_of(block) != nesting.loop_of(home) {
            match nesting.loop_of(block) {
                header if header != NONE && header > home => block = self.before_try(nesting.dominator(header), home),
                _ => return home,
            }
        }
        block
    }

    fn is_worth_a_local(&self, value: Val, uses: u32) -> bool {
        /// The bytes of a `local.get` or `local.set`.
        const ACCESS: u32 = 2;
        let size = |value| self.function.inst(value).op.size();
        let size = size(value) + self.function.operands(value).iter().map(|&operand| size(operand)).sum::<u32>();
        // Saving one byte a use is not worth the risk of pushing other locals past the short indices.
        size > ACCESS + 1 && size + ACCESS + uses.saturating_mul(ACCESS) < uses.saturating_mul(size)
    }
}
