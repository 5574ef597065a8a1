//! Shrinks a module while it stays interesting.
//!
//! A [`Reducer`] proposes smaller modules, and its caller accepts those that still show what it is after. The method
//! is delta debugging (Zeller and Hildebrandt, "Simplifying and Isolating Failure-Inducing Input"): each reduction is
//! tried at all its places, then at each half of them, and so on down to single places. The reductions take turns
//! until none gains anything.
//!
//! ```
//! use llathe_ir::{Module, Serial};
//! use llathe_reduce::Reducer;
//!
//! let module: Module = "define i8 @f(i8 %x) { %a = add i8 %x, 3  %b = mul nsw i8 %a, %x  ret i8 %b }".parse()?;
//! let mut reducer = Reducer::new(&module, None, &Serial)?;
//! while let Some(candidate) = reducer.propose() {
//!     if candidate.text().contains("mul") {
//!         reducer.accept(candidate);
//!     }
//! }
//! assert!(reducer.best().text().contains("mul i8 0, 0"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod choice;
mod reductions;
mod references;
mod schedule;
#[cfg(test)]
mod tests;
mod twins;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use llathe_ir::{Executor, Module, text, verify};
use rustc_hash::FxHashSet;

use choice::Choice;
use reductions::{REDUCTIONS, Reduction};
use schedule::Schedule;
use twins::Twins;

/// A valid module, and the text that it was read from.
pub struct Candidate {
    text: String,
    module: Module,
}

impl Candidate {
    fn read(text: Vec<u8>, executor: &dyn Executor) -> Result<Self, String> {
        let module = text::parse(&text, &Default::default(), executor).map_err(|error| error.message)?;
        verify::module(&module, executor).map_err(|error| error.to_string())?;
        Ok(Self { text: String::from_utf8(text).map_err(|error| error.to_string())?, module })
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What reading that text gives.
    pub fn module(&self) -> &Module {
        &self.module
    }
}

/// Proposes ever smaller modules. The same answers always lead to the same proposals.
pub struct Reducer<'a> {
    best: Candidate,
    twin_names: Option<[String; 2]>,
    twins: Option<Twins>,
    executor: &'a dyn Executor,
    schedule: Schedule,
    /// The hash of each text so far. None is proposed twice, so reductions cannot go round in a circle.
    seen: FxHashSet<u64>,
}

impl<'a> Reducer<'a> {
    /// Starts from a valid module.
    ///
    /// `twins` names two functions that are compared with each other. They then get the same edits, and only where
    /// they are alike. Any two functions could otherwise be reduced to `ret 0` and `ret 1`.
    ///
    /// # Errors
    ///
    /// If the module's text cannot be read back.
    pub fn new(module: &Module, twins: Option<[String; 2]>, executor: &'a dyn Executor) -> Result<Self, String> {
        let best = Candidate::read(text::print(module, executor), executor)?;
        Ok(Self {
            twins: twins.as_ref().and_then(|names| Twins::find(&best.module, names)),
            twin_names: twins,
            executor,
            schedule: Schedule::new(REDUCTIONS.len(), best.text.len()),
            seen: FxHashSet::from_iter([hash(best.text.as_bytes())]),
            best,
        })
    }

    /// The candidate that was accepted last, or the module that it started from.
    pub fn best(&self) -> &Candidate {
        &self.best
    }

    /// The next module to try, or nothing once every reduction has failed at each of its places.
    pub fn propose(&mut self) -> Option<Candidate> {
        loop {
            let Self { best, twins, schedule, .. } = self;
            let (index, chunk) = schedule.next(best.text.len(), &mut |index| {
                let mut choice = Choice::new(0..0, twins.as_ref());
                REDUCTIONS[index].apply(&mut best.module, &mut choice);
                choice.offered()
            })?;
            if let Some(candidate) = self.build(&REDUCTIONS[index], chunk) {
                return Some(candidate);
            }
        }
    }

    /// Goes on from the latest proposal.
    pub fn accept(&mut self, candidate: Candidate) {
        self.twins = self.twin_names.as_ref().and_then(|names| Twins::find(&candidate.module, names));
        self.best = candidate;
        self.schedule.gain();
    }

    fn build(&mut self, reduction: &Reduction, chunk: Range<usize>) -> Option<Candidate> {
        let mut module = self.best.module.clone();
        reduction.apply(&mut module, &mut Choice::new(chunk, self.twins.as_ref()));
        // The printer relies on valid IR.
        verify::module(&module, self.executor).ok()?;
        let text = text::print(&module, self.executor);
        drop(module);
        let is_wanted = !matches!(reduction, Reduction::IfShorter(_)) || text.len() < self.best.text.len();
        (is_wanted && self.seen.insert(hash(&text))).then(|| Candidate::read(text, self.executor).ok())?
    }
}

/// The default hasher has fixed keys, and 64 bits on wasm32 too.
fn hash(text: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}
