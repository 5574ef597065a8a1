//! The default pipelines of `-Os` and `-Oz`.

use super::{Row, adaptor, inlining, only_if, pass};
use crate::OptLevel::Oz;

pub(super) const DEFAULT: &[Row] = &[
    pass("globaldce"),
    pass("coro-early"),
    pass("coro-split").with(|_| "promote".into()),
    pass("coro-cleanup"),
    adaptor("function", TIDY),
    pass("globaldce"),
    pass("globalopt"),
    pass("ipsccp"),
    pass("function-attrs"),
    adaptor("cgscc", INLINE),
    pass("globaldce"),
    pass("globalopt"),
    pass("ipsccp"),
    pass("argpromotion"),
    pass("deadargelim"),
    // Only now, as the inliner gives a function with these marks a flat threshold.
    pass("size-attrs").with(|it| only_if(it.level == Oz, "minsize")),
    adaptor("function", OPTIMIZE),
    pass("globaldce"),
    pass("constmerge"),
    pass("mergefunc"),
];

/// Makes the front end's output small before the inliner measures it and counts its calls.
pub(super) const TIDY: &[Row] = &[pass("lower-expect"), pass("sroa"), pass("instcombine"), pass("simplifycfg")];

pub(super) const INLINE: &[Row] =
    &[pass("inline").with(|it| format!("{};postpone", inlining(it))), adaptor("function", SIMPLIFY)];

/// What runs on each function once calls have been inlined into it.
pub(super) const SIMPLIFY: &[Row] = &[
    pass("sroa"),
    pass("instcombine"),
    pass("simplifycfg"),
    pass("gvn"),
    pass("sccp").with(|_| "no-ranges".into()),
    pass("memcpyopt"),
    pass("sroa"),
    pass("instcombine"),
    pass("jump-threading"),
    pass("simplifycfg"),
];

/// What runs last on the functions that are left. A loop transform that is off still follows a loop's hints.
pub(super) const OPTIMIZE: &[Row] = &[
    // Arguments have become constants, and slots that were passed have come back.
    pass("sroa"),
    pass("instcombine"),
    pass("simplifycfg"),
    // This adds under 1% to a program, and lets a loop of a few iterations be replaced.
    pass("loop-rotate"),
    pass("licm"),
    pass("simple-loop-unswitch"),
    pass("indvars"),
    pass("loop-idiom"),
    pass("loop-deletion"),
    pass("loop-unroll-and-jam").with(|_| "forced-only".into()),
    // A loop of a few iterations is no smaller than its copies.
    pass("loop-unroll").with(|it| match it.loop_unrolling {
        None => "threshold=40;no-partial;no-runtime".into(),
        Some(is_on) => format!("O2;no-partial;no-runtime{}", only_if(!is_on, ";forced-only")),
    }),
    pass("sroa"),
    pass("gvn"),
    pass("dse"),
    pass("adce"),
    pass("correlated-propagation"),
    pass("instcombine"),
    pass("simplifycfg"),
    // The few loops that look busy add under 1% to a program, and may run several times as fast.
    pass("loop-vectorize").with(|it| match it.loop_vectorization {
        Some(false) => "vectorize-forced-only".into(),
        _ => "sparing".into(),
    }),
    pass("slp-vectorizer").when(|it| it.slp_vectorization != Some(false)),
    pass("instcombine"),
    pass("simplifycfg").with(|_| "switch-to-lookup".into()),
    pass("tail-merge"),
];
