//! What to make of a module.

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A module that runs as it is.
    #[default]
    Module,
    /// A relocatable object for `wasm-ld`.
    Object,
    /// A shared library for Emscripten's loader, as in Pyodide.
    SideModule,
}

/// Settings for [`compile`](crate::compile). Start from the default and change the fields that matter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The kind of file to write.
    pub output: Output,
    /// The functions and variables that a finished module exports. If empty: every function with external linkage.
    pub exports: Vec<String>,
    /// The bytes of stack in a finished module.
    pub stack_size: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { output: Output::default(), exports: Vec::new(), stack_size: 1 << 20 }
    }
}
