//! Reads of a module in bitcode only the bodies that `globaldce` would keep.
//!
//! It goes outwards from the roots in rounds, and reads the bodies of each round in parallel.

use cranelift_entity::EntitySet;
use llathe_ir::bitcode::LazyModule;
use llathe_ir::text::ParseError;
use llathe_ir::{Context, Executor, Global, GlobalData, Module, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::globaldce::{is_needed, remove_globals};
use super::internalize::is_always_public;
use crate::analysis::references;

/// A module in bitcode, and what of it has been reached so far.
pub struct Reachable<'a> {
    module: LazyModule<'a>,
    reached: EntitySet<Global>,
    /// The members of each comdat that has not been reached.
    comdats: FxHashMap<Symbol, Vec<Global>>,
}

impl<'a> Reachable<'a> {
    /// Starts with nothing reached.
    pub fn new(module: LazyModule<'a>) -> Self {
        Self { comdats: module.module().cx.comdat_members(), module, reached: EntitySet::new() }
    }

    /// The module so far.
    pub fn module(&self) -> &Module {
        self.module.module()
    }

    /// The globals that `globaldce` keeps for their own sake, once `internalize` has run with the list `is_public`.
    pub fn roots(&self, is_public: &dyn Fn(&Context, &GlobalData) -> bool) -> Vec<Global> {
        let cx = &self.module().cx;
        let is_visible =
            |data: &GlobalData| data.linkage.is_local() || is_always_public(cx, data) || is_public(cx, data);
        cx.globals().filter(|(_, data)| is_needed(cx, data) && is_visible(data)).map(|entry| entry.0).collect()
    }

    /// Reads all that these globals lead to.
    ///
    /// # Errors
    ///
    /// If a body among those is damaged.
    pub fn reach(&mut self, mut round: Vec<Global>, executor: &dyn Executor) -> Result<(), ParseError> {
        let mut seen = FxHashSet::default();
        while !round.is_empty() {
            round.retain(|&id| self.reached.insert(id));
            self.module.read_bodies(&round, executor)?;
            let (module, mut next) = (self.module.module(), Vec::new());
            for found in executor.map(round.iter().filter_map(|&id| module.function(id)), references::of_body) {
                next.extend(found.calls.into_iter().chain(found.others));
            }
            for data in round.into_iter().map(|id| module.cx.global(id)) {
                data.operands().for_each(|value| module.cx.globals_in(value, &mut seen, &mut next));
                next.extend(data.comdat.and_then(|comdat| self.comdats.remove(&comdat)).unwrap_or_default());
            }
            round = next;
        }
        Ok(())
    }

    /// The module, without the definitions that have not been reached.
    pub fn finish(self) -> Module {
        let mut module = self.module.into_module();
        let dead = module.cx.globals().filter(|&(id, data)| !data.is_declaration() && !self.reached.contains(id));
        let dead: Vec<Global> = dead.map(|entry| entry.0).collect();
        remove_globals(&mut module, &dead);
        module
    }
}
