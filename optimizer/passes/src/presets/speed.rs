//! The default pipelines of `-O0` to `-O3`.
//!
//! `-O2` leaves to `-O3` the steps that each take 1 to 4% of a compile and gain under half a percent in the program.

use super::{Row, adaptor, inlining, is_on, only_if, pass};
use crate::OptLevel::{O0, O1, O2, O3};
use crate::Tuning;

pub(super) const DEFAULT: &[Row] = &[
    pass("globaldce"),
    pass("coro-early").always(),
    pass("coro-split").with(|it| only_if(it.level != O0, "promote")).always(),
    pass("coro-cleanup").always(),
    adaptor("function", TIDY),
    pass("globaldce"),
    // These two find little beyond `specialize`, for a tenth of a compile.
    pass("globalopt").when(is_o3),
    pass("ipsccp").with(|_| "no-ranges".into()).when(is_o3),
    pass("specialize").when(is_above_o1),
    pass("function-attrs").when(is_above_o1),
    adaptor("cgscc", INLINE),
    pass("globaldce"),
    pass("argpromotion").with(|_| "max-elements=3".into()).when(is_above_o1),
    pass("deadargelim").when(is_above_o1),
    adaptor("function", OPTIMIZE),
];

/// Makes the front end's output small before the inliner measures it and counts its calls.
pub(super) const TIDY: &[Row] =
    &[pass("lower-expect"), pass("sroa"), pass("instcombine").when(|it| it.level != O2), pass("simplifycfg")];

pub(super) const INLINE: &[Row] = &[
    pass("inline").with(|it| format!("{};postpone", inlining(it))),
    adaptor("function", SIMPLIFY.split_at(FORWARDING).0),
    // A callee that was stored and loaded again, as a vtable's is, has only now come to light.
    pass("inline").with(|it| format!("{};only-callbacks", inlining(it))).when(is_above_o1),
    adaptor("function", SIMPLIFY.split_at(FORWARDING).1).when(is_above_o1),
];

/// The rows of `SIMPLIFY` up to those that forward loads and constants.
const FORWARDING: usize = 6;

/// What runs on each function once calls have been inlined into it.
pub(super) const SIMPLIFY: &[Row] = &[
    pass("sroa"),
    pass("instcombine"),
    pass("simplifycfg"),
    pass("dce").when(|it| it.level == O1),
    pass("gvn").when(is_above_o1),
    pass("sccp").with(|_| "no-ranges".into()).when(is_o3),
    pass("memcpyopt").when(is_above_o1),
    pass("sroa").when(is_above_o1),
    pass("instcombine").when(is_o3),
    pass("jump-threading").when(is_o3),
    pass("simplifycfg").when(is_above_o1),
];

/// What runs last on the functions that are left. A loop transform that is off still follows a loop's hints.
pub(super) const OPTIMIZE: &[Row] = &[
    pass("loop-rotate"),
    pass("licm"),
    pass("simple-loop-unswitch").with(|it| only_if(it.level == O3, "nontrivial")),
    pass("indvars"),
    pass("loop-idiom"),
    pass("loop-deletion"),
    pass("loop-unroll-and-jam").with(|_| "forced-only".into()),
    // This only replaces short loops. `loop-vectorize` interleaves the few others that gain.
    pass("loop-unroll").with(|it| {
        let size = match it.level {
            O3 => "O3",
            O2 => "O2;tidy",
            _ => "O2",
        };
        format!("{size};no-partial;no-runtime{}", only_if(!is_on(it.loop_unrolling, it), ";forced-only"))
    }),
    pass("sroa"),
    // At -O2 it has run once, and again only where a loop was unrolled.
    pass("gvn").when(|it| it.level != O2),
    pass("dse"),
    // An unrolled inner loop leaves code that is invariant in the outer one. Looking again costs 2% of a compile.
    pass("licm").when(is_o3),
    pass("instcombine"),
    pass("simplifycfg").when(|it| it.level != O2),
    pass("loop-vectorize").with(|it| match is_on(it.loop_vectorization, it) {
        true => only_if(it.level != O3, "sparing"),
        false => "vectorize-forced-only".into(),
    }),
    pass("slp-vectorizer").when(|it| is_on(it.slp_vectorization, it)),
    // An engine folds no scaled index into an access, but it does fold a pointer's constant offset.
    pass("loop-reduce").when(is_above_o1),
    pass("instcombine"),
    pass("simplifycfg").with(|_| "switch-to-lookup".into()),
    pass("tail-merge").when(is_above_o1),
];

fn is_o3(tuning: &Tuning) -> bool {
    tuning.level == O3
}

fn is_above_o1(tuning: &Tuning) -> bool {
    tuning.level != O1
}
