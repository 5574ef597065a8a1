//! Decides when the constructors of a finished module run.
//!
//! In the start section an import cannot reach the memory yet, as the host has no instance. So that is used only if
//! the module has no better place.

use std::ops::Range;

use wasm_encoder::{BlockType, ExportKind, Function};

use super::emit::Parts;
use super::variables::Entry;

/// The exports that a WASI host calls before any other.
const ENTRIES: [&str; 2] = ["_start", "_initialize"];

impl Parts<'_> {
    /// Arranges for a call of `constructors`, and of `destructors` at the end of a command. Either is left out if the
    /// module sees to it.
    pub(super) fn arrange_start(&mut self, constructors: Option<u32>, destructors: Option<u32>) {
        if !self.exports.iter().any(|(name, ..)| ENTRIES.contains(name)) {
            self.start = constructors;
            return;
        }
        let once = constructors.map(|constructors| self.run_once(constructors));
        for position in 0..self.exports.len() {
            let (name, kind, function) = self.exports[position];
            let after = destructors.filter(|_| name == ENTRIES[0]);
            if kind == ExportKind::Func && once.or(after).is_some() {
                self.exports[position].2 = self.wrap(format!("{name}.export"), once, function, after);
            }
        }
    }

    /// Has these stretches of memory set to zero before anything else runs.
    pub(super) fn clear_first(&mut self, gaps: &[Range<u32>]) {
        if gaps.is_empty() {
            return;
        }
        let mut function = Function::new([]);
        let mut code = function.instructions();
        for gap in gaps {
            code.i32_const(gap.start as i32).i32_const(0).i32_const((gap.end - gap.start) as i32).memory_fill(0);
        }
        self.start.inspect(|&start| _ = code.call(start));
        self.start = Some(self.added.add("__wasm_init_memory".into(), None, function));
    }

    fn run_once(&mut self, constructors: u32) -> u32 {
        let (is_due, mut function) = (self.variables.define(Entry::ConstructorsAreDue), Function::new([]));
        let mut code = function.instructions();
        code.global_get(is_due).if_(BlockType::Empty).i32_const(0).global_set(is_due).call(constructors).end();
        self.added.add("__wasm_call_ctors.once".into(), None, function)
    }

    /// A function that makes these calls, and has the type of the middle one.
    fn wrap(&mut self, name: String, before: Option<u32>, inner: u32, after: Option<u32>) -> u32 {
        let id = self.numbering.defined[inner as usize - self.numbering.imported.len()];
        let signature = &self.lowered.symbol(id).function().expect("only functions are wrapped").signature;
        let mut function = Function::new([]);
        let mut code = function.instructions();
        before.inspect(|&before| _ = code.call(before));
        (0..signature.params.len() as u32).for_each(|param| _ = code.local_get(param));
        code.call(inner);
        after.inspect(|&after| _ = code.call(after));
        self.added.add(name, Some(signature), function)
    }
}
