//! What to make of a module.

use crate::{Features, Stage};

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

/// The instructions that catch exceptions. Engines refuse a module that mixes the two kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exceptions {
    /// `try` and `catch`, which every browser has.
    #[default]
    Legacy,
    /// `try_table` and `exnref`, of WebAssembly 3.0.
    Standard,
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
    /// The bytes of memory that a finished module starts with, a multiple of 64 KiB. If absent: what it needs.
    pub initial_memory: Option<u32>,
    /// The bytes that its memory may grow to, likewise. If absent: no limit.
    pub max_memory: Option<u32>,
    /// Whether it imports its memory, as `env.memory`.
    pub import_memory: bool,
    /// Whether a finished or side module goes without its `name` section.
    pub strip_names: bool,
    /// Whether the module's debug information is written, as DWARF.
    pub debug_info: bool,
    /// How exceptions are caught, in a module with the feature `exception-handling`.
    pub exceptions: Exceptions,
    /// Whether a result of several values is returned as those, and not through a pointer. This changes the ABI.
    pub multivalue_abi: bool,
    /// A list such as `+simd128,-sign-ext`, which applies after what the functions ask for.
    pub features: String,
    /// The features to leave out whatever the functions ask for, because the engine lacks them.
    pub unavailable: Features,
    /// The URL under which the source map will be served, if one is wanted. See
    /// [`split_source_map`](crate::split_source_map).
    pub source_map: Option<String>,
    /// The stages after which each function is listed. A lowering pass hands the listings on as its printouts.
    pub print_stages: Vec<Stage>,
    /// The functions to list. If empty: all.
    pub print_functions: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            output: Output::default(),
            exports: Vec::new(),
            stack_size: 1 << 20,
            initial_memory: None,
            max_memory: None,
            import_memory: false,
            strip_names: false,
            debug_info: false,
            exceptions: Exceptions::default(),
            multivalue_abi: false,
            features: String::new(),
            unavailable: Features::empty(),
            source_map: None,
            print_stages: Vec::new(),
            print_functions: Vec::new(),
        }
    }
}
