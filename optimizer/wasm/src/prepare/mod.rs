//! Rewrites of the IR that a function's attributes and the module's features ask for, ahead of legalization.

mod stack_protector;
mod tail_calls;

pub(crate) use stack_protector::{declare_guard, protect_stack};
pub(crate) use tail_calls::{guarantees_tail_calls, mark_tail_calls};
