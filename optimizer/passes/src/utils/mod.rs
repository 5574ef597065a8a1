//! Edits that several passes share.

pub(crate) mod branches;
pub(crate) mod bytes;
pub(crate) mod fields;
pub(crate) mod promote;
pub(crate) mod speculate;
