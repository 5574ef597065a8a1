//! Which pass has to run before which, and why. A change to the tables that breaks a rule fails here.

use super::*;

/// A rule on two passes of one table. It holds at each level that runs both.
#[derive(Clone, Copy, Debug)]
enum Rule {
    /// The first runs before the second ever does.
    Prepares(&'static str, &'static str),
    /// The second runs after the first has run for the last time.
    IsFollowedBy(&'static str, &'static str),
}

use Rule::{IsFollowedBy, Prepares};

/// The same table of the levels for speed and of those for size.
type Tables = [&'static [Row]; 2];

const DEFAULT: Tables = [speed::DEFAULT, size::DEFAULT];
const TIDY: Tables = [speed::TIDY, size::TIDY];
const INLINE: Tables = [speed::INLINE, size::INLINE];
const SIMPLIFY: Tables = [speed::SIMPLIFY, size::SIMPLIFY];
const OPTIMIZE: Tables = [speed::OPTIMIZE, size::OPTIMIZE];

const RULES: &[(Tables, Rule, &str)] = &[
    (DEFAULT, Prepares("globaldce", "function"), "no time goes into functions that nothing calls"),
    (DEFAULT, Prepares("coro-early", "coro-split"), "a handle that is resumed as a coroutine suspends is a tail call"),
    (DEFAULT, Prepares("coro-split", "function"), "no other pass has to know that a frame may be gone at a suspension"),
    (DEFAULT, IsFollowedBy("coro-split", "coro-cleanup"), "it leaves the coroutines that are not split alone"),
    (DEFAULT, Prepares("function", "function-attrs"), "a pointer that is stored in a stack slot looks captured"),
    (DEFAULT, Prepares("function", "cgscc"), "the inliner measures its callees"),
    (DEFAULT, Prepares("function-attrs", "cgscc"), "loads are forwarded past calls that are known not to write"),
    (DEFAULT, Prepares("specialize", "cgscc"), "a callback that has become a callee can be inlined"),
    (DEFAULT, IsFollowedBy("specialize", "deadargelim"), "a parameter that has become a constant is still passed"),
    (DEFAULT, IsFollowedBy("cgscc", "globaldce"), "inlining leaves functions without a caller"),
    (DEFAULT, IsFollowedBy("cgscc", "function"), "loops are transformed once, with their calls inlined"),
    (DEFAULT, Prepares("constmerge", "mergefunc"), "functions may differ only in which equal constant they name"),
    (DEFAULT, IsFollowedBy("function", "mergefunc"), "functions become equal as they are optimized"),
    (TIDY, Prepares("sroa", "instcombine"), "its rules see values, not stack slots"),
    (TIDY, IsFollowedBy("instcombine", "simplifycfg"), "folded conditions leave dead blocks"),
    (INLINE, IsFollowedBy("inline", "function"), "a function is simplified before its callers measure it"),
    (SIMPLIFY, Prepares("sroa", "instcombine"), "slots whose address went to an inlined call can now be split"),
    (SIMPLIFY, Prepares("gvn", "sccp"), "forwarded loads show constants"),
    (SIMPLIFY, IsFollowedBy("memcpyopt", "sroa"), "a temporary whose copy is gone may now be split"),
    (SIMPLIFY, IsFollowedBy("jump-threading", "simplifycfg"), "threading leaves blocks that only branch"),
    (OPTIMIZE, Prepares("loop-rotate", "licm"), "a rotated loop is sure to run its body, so loads may be hoisted"),
    (OPTIMIZE, Prepares("licm", "simple-loop-unswitch"), "a condition is invariant once it is out of the loop"),
    (OPTIMIZE, Prepares("licm", "indvars"), "there is no exit count while the bound is loaded in the loop"),
    (OPTIMIZE, Prepares("indvars", "loop-idiom"), "a bounds check is a second exit"),
    (OPTIMIZE, Prepares("indvars", "loop-deletion"), "a loop is needed until its exit values are computed outside"),
    (OPTIMIZE, IsFollowedBy("loop-idiom", "loop-deletion"), "a loop is left empty when its stores become a call"),
    (OPTIMIZE, Prepares("loop-idiom", "loop-unroll"), "unrolling leaves no loop to recognize"),
    (OPTIMIZE, Prepares("loop-unroll-and-jam", "loop-unroll"), "unrolling may leave no inner loop to jam"),
    (OPTIMIZE, IsFollowedBy("loop-unroll", "sroa"), "unrolling makes the indices of small arrays constant"),
    (OPTIMIZE, Prepares("gvn", "dse"), "a store is dead once the loads of it have been forwarded"),
    (OPTIMIZE, Prepares("indvars", "loop-vectorize"), "bounds checks that are gone need no scalar iterations"),
    (OPTIMIZE, Prepares("loop-unroll", "slp-vectorizer"), "unrolling puts like statements in one block"),
    (OPTIMIZE, Prepares("loop-vectorize", "slp-vectorizer"), "a loop that already has vectors is not widened"),
    (OPTIMIZE, Prepares("loop-vectorize", "loop-reduce"), "a vector loop has addresses of its own to reduce"),
    (OPTIMIZE, IsFollowedBy("loop-vectorize", "instcombine"), "expanded SCEV expressions have not been folded"),
    (OPTIMIZE, IsFollowedBy("simplifycfg", "tail-merge"), "a constant that has become a phi folds no more"),
    (OPTIMIZE, IsFollowedBy("loop-vectorize", "simplifycfg"), "preheaders and exits that stayed empty can go"),
];

impl Rule {
    /// `None` unless both passes run.
    fn holds(self, rows: &[Row], tuning: &Tuning) -> Option<bool> {
        let names: Vec<_> = running(rows, tuning).map(|row| row.name).collect();
        let first = |name| names.iter().position(|&it| it == name);
        let last = |name| names.iter().rposition(|&it| it == name);
        Some(match self {
            Prepares(a, b) => first(a)? < first(b)?,
            IsFollowedBy(a, b) => last(a)? < last(b)?,
        })
    }
}

#[test]
fn the_presets_keep_their_ordering_rules() {
    for &([for_speed, for_size], rule, reason) in RULES {
        let rows = |level| if matches!(level, Os | Oz) { for_size } else { for_speed };
        let verdict = |level| Some((level, rule.holds(rows(level), &Tuning { level, ..Tuning::default() })?));
        let verdicts: Vec<_> = [OptLevel::O1, O2, O3, Os, Oz].into_iter().filter_map(verdict).collect();
        assert!(!verdicts.is_empty(), "no level runs both passes of {rule:?}");
        for (level, holds) in verdicts {
            assert!(holds, "{level:?} breaks {rule:?}: {reason}");
        }
    }
}
