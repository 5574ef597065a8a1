//! The ways to make a module smaller, and their order.
//!
//! A reduction need not keep the module valid, as the verifier sees each result. But one place that breaks it spoils
//! every chunk that it is in, so each leaves out the places that are known to.

mod attributes;
mod blocks;
mod edit;
mod globals;
mod instructions;
mod metadata;
mod names;
mod operands;
mod properties;
mod signatures;
mod types;
mod unwritten;

use llathe_ir::Module;

use crate::choice::Choice;
use edit::Edit;

pub(crate) enum Reduction {
    Whole(fn(&mut Module, &mut Choice<'_>)),
    /// One that only spells the module in another way, which is no gain unless that is shorter.
    IfShorter(fn(&mut Module, &mut Choice<'_>)),
    InBodies(Edit),
}

use Reduction::{IfShorter, InBodies, Whole};

/// Those that remove most with one try come first.
pub(crate) const REDUCTIONS: &[Reduction] = &[
    Whole(metadata::debug_information),
    Whole(globals::bodies),
    Whole(globals::initializers),
    Whole(globals::aliases),
    Whole(globals::unused_trees),
    Whole(globals::unused),
    Whole(globals::stubs),
    Whole(globals::elements),
    Whole(metadata::named_lists),
    Whole(properties::module_lines),
    InBodies(blocks::UNREACHABLE),
    InBodies(blocks::DELETE),
    InBodies(blocks::MERGE),
    InBodies(instructions::FORWARD_STORES),
    InBodies(instructions::DEAD),
    InBodies(instructions::DELETE),
    InBodies(blocks::EDGES),
    InBodies(blocks::RETURN),
    InBodies(instructions::BYPASS),
    InBodies(signatures::TO_PARAMETER),
    InBodies(signatures::RESULT),
    InBodies(operands::TO_ZERO),
    InBodies(operands::TO_ONE),
    InBodies(operands::TO_PARAMETER),
    Whole(signatures::parameters),
    InBodies(attributes::OF_CALLS),
    Whole(attributes::of_globals),
    InBodies(instructions::FLAGS),
    InBodies(metadata::OF_INSTRUCTIONS),
    InBodies(metadata::DEBUG_RECORDS),
    Whole(metadata::of_globals),
    Whole(metadata::debug_fields),
    Whole(properties::of_globals),
    Whole(properties::conventions),
    IfShorter(types::flatten),
    Whole(names::of_locals),
    Whole(names::of_globals),
];

impl Reduction {
    pub fn apply(&self, module: &mut Module, choice: &mut Choice<'_>) {
        match self {
            Whole(apply) | IfShorter(apply) => apply(module, choice),
            InBodies(edit) => edit.run(module, choice),
        }
    }
}
