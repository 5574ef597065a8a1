//! Results computed from one function, cached until the editor's change counters say that they are stale.

use std::any::{Any, TypeId};
use std::sync::Arc;

use llathe_ir::Function;

/// What a result is computed from, and so which changes make it stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dependence {
    /// Only the blocks and the edges between them.
    Graph,
    /// Anything in the body.
    Body,
}

/// Identifies one state of a function's body.
#[derive(Clone, Copy)]
pub(super) struct Version {
    /// Tells a body from one that a module pass has put in its place.
    address: usize,
    edits: u64,
    graph_edits: u64,
}

impl Version {
    pub(super) fn of(f: Function<'_>) -> Self {
        Self { address: std::ptr::from_ref(f.body()).addr(), edits: f.edit_count(), graph_edits: f.graph_edit_count() }
    }

    fn stamp(self, dependence: Dependence) -> (usize, u64) {
        match dependence {
            Dependence::Graph => (self.address, self.graph_edits),
            Dependence::Body => (self.address, self.edits),
        }
    }
}

/// A fact about a function that passes can fetch.
pub trait Analysis: Any + Send + Sync {
    /// Which changes make the result stale.
    const DEPENDS_ON: Dependence = Dependence::Body;

    /// Computes the result, fetching any others that it needs from `analyses`.
    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self;
}

pub(super) type AnyResult = Arc<dyn Any + Send + Sync>;

/// A registered analysis, without its type.
#[derive(Clone, Copy, Debug)]
pub(super) struct AnalysisKey {
    pub id: TypeId,
    pub fetch: fn(Function<'_>, &mut Analyses) -> AnyResult,
    pub are_equal: fn(&AnyResult, &AnyResult) -> bool,
}

impl AnalysisKey {
    pub(super) fn of<A: Analysis + PartialEq>() -> Self {
        Self {
            id: TypeId::of::<A>(),
            fetch: |f, analyses| analyses.get::<A>(f),
            are_equal: |first, second| first.downcast_ref::<A>() == second.downcast_ref::<A>(),
        }
    }
}

struct Entry {
    id: TypeId,
    dependence: Dependence,
    stamp: (usize, u64),
    result: AnyResult,
}

/// The cached results for one function.
#[derive(Default)]
pub struct Analyses {
    entries: Vec<Entry>,
}

impl Analyses {
    /// The result for `f` as it is now. It is a snapshot, which stays readable while `f` is edited.
    pub fn get<A: Analysis>(&mut self, f: Function<'_>) -> Arc<A> {
        self.cached(f).unwrap_or_else(|| {
            let result = A::compute(f, self);
            self.put(f, result)
        })
    }

    /// The result, if it is at hand. A stale one is freed.
    pub(crate) fn cached<A: Analysis>(&mut self, f: Function<'_>) -> Option<Arc<A>> {
        let index = self.entries.iter().position(|entry| entry.id == TypeId::of::<A>())?;
        if self.entries[index].stamp == Version::of(f).stamp(A::DEPENDS_ON) {
            return Some(self.entries[index].result.clone().downcast().expect("the type was just checked"));
        }
        self.entries.swap_remove(index);
        None
    }

    /// Keeps a result that was not [at hand](Self::cached).
    pub(crate) fn put<A: Analysis>(&mut self, f: Function<'_>, result: A) -> Arc<A> {
        let (stamp, result) = (Version::of(f).stamp(A::DEPENDS_ON), Arc::new(result));
        self.entries.push(Entry { id: TypeId::of::<A>(), dependence: A::DEPENDS_ON, stamp, result: result.clone() });
        result
    }

    /// Carries the results that are `preserved` and held for the version `before` over to the version `now`.
    pub(super) fn carry_over(&mut self, preserved: impl Fn(TypeId) -> bool, before: Version, now: Version) {
        for entry in &mut self.entries {
            if preserved(entry.id) && entry.stamp == before.stamp(entry.dependence) {
                entry.stamp = now.stamp(entry.dependence);
            }
        }
    }

    /// Frees the results that no longer hold for `f`.
    pub(super) fn drop_stale(&mut self, f: Function<'_>) {
        self.entries.retain(|entry| entry.stamp == Version::of(f).stamp(entry.dependence));
    }

    /// Frees the results that may name instructions.
    pub(super) fn keep_graph_only(&mut self) {
        self.entries.retain(|entry| entry.dependence == Dependence::Graph);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(TypeId) -> bool) {
        self.entries.retain(|entry| keep(entry.id));
    }
}
