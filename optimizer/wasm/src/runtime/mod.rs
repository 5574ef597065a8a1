//! The arithmetic helpers that a finished module carries, so that it needs no C library.
//!
//! They are a module of their own, in IR text, with the names and signatures of their namesakes in compiler-rt and
//! libm. No helper calls anything.

/// The helpers, as IR text.
pub(crate) const SOURCE: &str = include_str!("helpers.ll");

/// Whether [`SOURCE`] defines a function of this name.
pub(crate) fn provides(name: &str) -> bool {
    let heads = SOURCE.lines().filter(|line| line.starts_with("define "));
    heads.filter_map(|line| line.split(['@', '(']).nth(1)).any(|defined| defined == name)
}
