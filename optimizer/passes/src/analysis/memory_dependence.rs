//! Memory dependence (MemDep): bounded searches from one instruction for the nearest other that touches the same
//! memory.
//!
//! They follow only the code that must have run just before, which is the rest of the block and then each block that
//! is the only way into the last. So no value in an address can have changed on the way.

use llathe_ir::{Effects, Function, Inst, ModRef};

use super::alias::{Aliases, Location};

/// How many instructions one search looks at.
const BUDGET: usize = 128;

/// The instructions that ran just before `inst`, latest first, as far as the budget goes.
pub(crate) fn preceding(f: Function<'_>, inst: Inst) -> impl Iterator<Item = Inst> {
    let before = move |&inst: &Inst| {
        f.prev_inst(inst).or_else(|| f.single_predecessor(f.block_of(inst)).map(|pred| f.terminator(pred)))
    };
    // Unreachable code can be a cycle of such blocks.
    std::iter::successors(before(&inst), before).take(BUDGET).take_while(move |&other| other != inst)
}

/// What a search backwards came to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dependency {
    /// This may do what was asked about.
    Inst(Inst),
    /// Nothing does from the start of the function on.
    Entry,
    Unknown,
}

/// The latest instruction before `inst` that may do any of `access` to `location`.
pub(crate) fn nearest(
    f: Function<'_>,
    aliases: &mut Aliases,
    inst: Inst,
    location: &Location,
    access: ModRef,
) -> Dependency {
    let mut last = inst;
    for other in preceding(f, inst) {
        if touches_memory(f, other) && aliases.may_access(f, other, location, access) {
            return Dependency::Inst(other);
        }
        last = other;
    }
    if f.first_inst(f.entry()) == Some(last) { Dependency::Entry } else { Dependency::Unknown }
}

/// Whether `earlier` ran shortly before `later`, and nothing between them may do any of `access` to `location`.
pub(crate) fn is_undisturbed(
    f: Function<'_>,
    aliases: &mut Aliases,
    [earlier, later]: [Inst; 2],
    location: &Location,
    access: ModRef,
) -> bool {
    let stops =
        |&other: &Inst| other == earlier || touches_memory(f, other) && aliases.may_access(f, other, location, access);
    preceding(f, later).find(stops) == Some(earlier)
}

fn touches_memory(f: Function<'_>, inst: Inst) -> bool {
    f.effects(inst).intersects(Effects::READS | Effects::WRITES)
}
