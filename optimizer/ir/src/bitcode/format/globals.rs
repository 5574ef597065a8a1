//! The properties of globals, by their numbers.

use crate::{ComdatSelection, DllStorage, Linkage, UnnamedAddr};

/// In the second field of a variable, between the bit of a constant and the address space.
pub const EXPLICIT_TYPE: u64 = 2;

/// The gaps are linkages that LLVM has dropped or numbered anew.
#[rustfmt::skip]
pub const LINKAGES: [Option<Linkage>; 20] = {
    use Linkage::*;
    [
        Some(External), None, Some(Appending), Some(Internal), None, None, None, Some(ExternWeak), Some(Common),
        Some(Private), None, None, Some(AvailableExternally), None, None, None, Some(Weak), Some(WeakOdr),
        Some(LinkOnce), Some(LinkOnceOdr),
    ]
};

pub const SELECTIONS: [Option<ComdatSelection>; 6] = {
    use ComdatSelection::*;
    [None, Some(Any), Some(ExactMatch), Some(Largest), Some(NoDeduplicate), Some(SameSize)]
};

pub const DLL_STORAGES: [Option<DllStorage>; 3] = [None, Some(DllStorage::Import), Some(DllStorage::Export)];
pub const UNNAMED_ADDRS: [Option<UnnamedAddr>; 3] = [None, Some(UnnamedAddr::Global), Some(UnnamedAddr::Local)];

/// From 1 on.
pub const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];
