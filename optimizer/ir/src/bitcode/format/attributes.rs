//! The numbers of attributes and of their arguments.

use std::sync::OnceLock;

use crate::AttrKind;

pub const LIST: u64 = 2;
pub const GROUP: u64 = 3;

/// The place of a group that is on the function itself. The result has place 0, and the parameters follow.
pub const ON_FUNCTION: u64 = u32::MAX as u64;

/// What an attribute has as its argument.
pub mod form {
    pub const PLAIN: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const TYPE: u64 = 6;
    pub const RANGE: u64 = 7;
    pub const RANGES: u64 = 8;
}

/// The arguments of `uwtable`.
pub const SYNC_TABLE: u64 = 1;
pub const ASYNC_TABLE: u64 = 2;

/// The argument of `memory` has a version from this bit on.
pub const MEMORY_VERSION_SHIFT: u32 = 56;

/// The keywords, by their numbers from 1.
const KEYWORDS: &str = "align alwaysinline byval inlinehint inreg minsize naked nest noalias nobuiltin \
    nocapture noduplicate noimplicitfloat noinline nonlazybind noredzone noreturn nounwind optsize readnone \
    readonly returned returns_twice signext alignstack ssp sspreq sspstrong sret sanitize_address \
    sanitize_thread sanitize_memory uwtable zeroext builtin cold optnone inalloca nonnull jumptable \
    dereferenceable dereferenceable_or_null convergent safestack argmemonly swiftself swifterror norecurse \
    inaccessiblememonly inaccessiblemem_or_argmemonly \
    allocsize writeonly speculatable strictfp sanitize_hwaddress nocf_check optforfuzzing shadowcallstack \
    speculative_load_hardening immarg \
    willreturn nofree nosync sanitize_memtag preallocated nomerge null_pointer_is_valid noundef byref mustprogress \
    nocallback hot noprofile vscale_range swiftasync nosanitize_coverage elementtype \
    disable_sanitizer_instrumentation nosanitize_bounds allocalign \
    allocptr allockind presplitcoroutine fn_ret_thunk_extern skipprofile memory nofpclass optdebug writable \
    coro_only_destroy_when_complete \
    dead_on_unwind range sanitize_numerical_stability initializes hybrid_patchable sanitize_realtime \
    sanitize_realtime_blocking coro_elide_safe noext nodivergencesource \
    sanitize_type captures dead_on_return sanitize_alloc_token nocreateundeforpoison";

pub const ALLOC_KINDS: [(&str, u64); 6] =
    [("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)];

#[rustfmt::skip]
pub const FLOAT_CLASSES: [(&str, u64); 16] = [
    ("all", 1023), ("nan", 3), ("snan", 1), ("qnan", 2), ("inf", 516), ("ninf", 4), ("pinf", 512), ("zero", 96),
    ("nzero", 32), ("pzero", 64), ("sub", 144), ("nsub", 16), ("psub", 128), ("norm", 264), ("nnorm", 8), ("pnorm", 256),
];

/// Each keyword in the order of their numbers, with its kind unless newer attributes have replaced it.
pub fn keywords() -> &'static [(&'static str, Option<AttrKind>)] {
    static TABLE: OnceLock<Vec<(&str, Option<AttrKind>)>> = OnceLock::new();
    TABLE.get_or_init(|| KEYWORDS.split(' ').map(|word| (word, AttrKind::from_keyword(word.as_bytes()))).collect())
}
