//! Edits that several passes share.

pub(crate) mod branches;
pub(crate) mod bytes;
pub(crate) mod calls;
pub(crate) mod fields;
pub(crate) mod mem_intrinsics;
pub(crate) mod promote;
pub(crate) mod speculate;
pub(crate) mod threading;
