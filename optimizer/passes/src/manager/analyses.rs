//! Results computed from one function, cached until the editor's change counters say that they are stale.

use std::any::Any;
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

impl Dependence {
    fn stamp(self, f: Function<'_>) -> u64 {
        match self {
            Self::Graph => f.graph_edit_count(),
            Self::Body => f.edit_count(),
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

struct Entry {
    stamp: u64,
    result: Arc<dyn Any + Send + Sync>,
}

/// The cached results for one function.
#[derive(Default)]
pub struct Analyses {
    entries: Vec<Entry>,
}

impl Analyses {
    /// The result for `f` as it is now. It is a snapshot, which stays readable while `f` is edited.
    pub fn get<A: Analysis>(&mut self, f: Function<'_>) -> Arc<A> {
        let stamp = A::DEPENDS_ON.stamp(f);
        if let Some(index) = self.entries.iter().position(|entry| entry.result.is::<A>()) {
            if self.entries[index].stamp == stamp {
                return self.entries[index].result.clone().downcast().expect("the type was just checked");
            }
            self.entries.swap_remove(index);
        }
        let result = Arc::new(A::compute(f, self));
        self.entries.push(Entry { stamp, result: result.clone() });
        result
    }
}
