//! The default pipelines of `-Os` and `-Oz`.

use super::{Row, adaptor, is_on, only_if, pass};
use crate::OptLevel::Oz;

pub(super) const DEFAULT: &[Row] = &[
    pass("globaldce"),
    pass("coro-early"),
    pass("coro-split").with(|_| "promote".into()),
    pass("coro-cleanup"),
    adaptor("function", TIDY),
    pass("globaldce"),
    pass("size-attrs").with(|it| only_if(it.level == Oz, "minsize")),
    pass("function-attrs"),
    adaptor("cgscc", INLINE),
    pass("globaldce"),
    adaptor("function", OPTIMIZE),
    pass("constmerge"),
    pass("mergefunc"),
];

/// Makes the front end's output small before the inliner measures it and counts its calls.
pub(super) const TIDY: &[Row] = &[pass("sroa"), pass("instcombine"), pass("simplifycfg")];

pub(super) const INLINE: &[Row] = &[
    pass("inline")
        .with(|it| format!("threshold={};postpone", it.inline_threshold.unwrap_or(it.level.inline_threshold()))),
    adaptor("function", SIMPLIFY),
];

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
    pass("loop-rotate").with(|it| only_if(it.level == Oz, "no-header-duplication")),
    pass("licm"),
    pass("simple-loop-unswitch"),
    pass("indvars"),
    pass("loop-idiom"),
    pass("loop-deletion"),
    pass("loop-unroll-and-jam").with(|_| "forced-only".into()),
    // This only replaces short loops, as engines unroll the others.
    pass("loop-unroll")
        .with(|it| format!("O2;no-partial;no-runtime{}", only_if(!is_on(it.loop_unrolling, it), ";forced-only"))),
    pass("sroa"),
    pass("gvn"),
    pass("dse"),
    pass("instcombine"),
    pass("simplifycfg"),
    pass("loop-vectorize").with(|it| only_if(!is_on(it.loop_vectorization, it), "vectorize-forced-only")),
    pass("slp-vectorizer").when(|it| is_on(it.slp_vectorization, it)),
    pass("instcombine"),
    pass("simplifycfg").with(|_| "switch-to-lookup".into()),
    pass("tail-merge"),
];
