//! Rewrites of the IR that engines, a function's attributes and the module's features ask for, ahead of legalization.

mod latches;
mod results;
mod stack_protector;
mod tail_calls;

pub(crate) use latches::fold_latches;
pub(crate) use results::return_as_values;
pub(crate) use stack_protector::{declare_guard, protect_stack};
pub(crate) use tail_calls::{guarantees_tail_calls, mark_tail_calls};
