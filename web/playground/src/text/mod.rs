//! IR as text: its tokens, its names, and the difference of two versions.

pub mod diff;
pub mod excerpt;
pub mod hiding;
pub mod lexer;
pub mod names;
mod references;
pub mod signature;
pub mod source;
