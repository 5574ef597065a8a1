//! `llathe run`, `llathe check` and the interpreter under them.

mod check;
mod choices;
mod run;
mod witnesses;
mod wrong_passes;
