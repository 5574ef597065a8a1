//! The options of the code generator.

use llathe_wasm::{Features, Stage};
use serde::{Deserialize, Serialize};

use super::Spelling;
use crate::Error;

/// What the code generator writes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CodeOptions {
    /// The kind of file. The default is a finished module.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub output: OutputKind,

    /// The functions and variables to export. The default is every function with external linkage.
    #[cfg_attr(feature = "clap", arg(long = "export", value_name = "NAME"))]
    pub exports: Vec<String>,

    /// The bytes of stack in a finished module. The default is 1 MiB.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BYTES", value_parser = super::byte_count))]
    pub stack_size: Option<u32>,
    /// The bytes of memory that a finished module starts with, a multiple of 64 KiB. The default is what it needs.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BYTES", value_parser = super::byte_count))]
    pub initial_memory: Option<u32>,
    /// The bytes that the memory of a finished module may grow to, a multiple of 64 KiB. The default is no limit.
    #[cfg_attr(feature = "clap", arg(long, value_name = "BYTES", value_parser = super::byte_count))]
    pub max_memory: Option<u32>,
    /// Have a finished module import its memory, as `env.memory`.
    #[cfg_attr(feature = "clap", arg(long))]
    pub import_memory: bool,
    /// Leave out the names of functions and globals, which only stack traces and debuggers show.
    #[cfg_attr(feature = "clap", arg(long))]
    pub strip_names: bool,
    /// Write the debug information of the input as DWARF.
    #[cfg_attr(feature = "clap", arg(short = 'g', long))]
    pub debug_info: bool,

    /// Switch WebAssembly's features on or off for every function: `+simd128,-sign-ext`.
    #[cfg_attr(feature = "clap", arg(long = "mattr", value_name = "FEATURES", allow_hyphen_values = true))]
    pub features: Option<String>,

    /// The instructions that catch exceptions: `legacy` or `standard`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "ENCODING", default_value = "legacy"))]
    #[cfg_attr(feature = "clap", arg(hide_possible_values = true))]
    pub exceptions: ExceptionEncoding,

    /// Return structs and wide integers as several values, not through a pointer. This changes the ABI.
    #[cfg_attr(feature = "clap", arg(long))]
    pub multivalue_abi: bool,

    /// Make a source map from the debug locations, which debuggers look for at this URL.
    #[cfg_attr(feature = "clap", arg(long, value_name = "URL", num_args = 0..=1, require_equals = true))]
    #[cfg_attr(feature = "clap", arg(default_missing_value = ""))]
    pub source_map: Option<String>,

    /// Print each function after these stages of the code generator, such as `legalize,select`, or after `all`.
    #[cfg_attr(feature = "clap", arg(long, value_name = "STAGE,...", value_delimiter = ','))]
    pub print_stages: Vec<String>,

    /// The functions whose stages are printed. The default is all.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub print_functions: Vec<String>,

    /// Run Binaryen's wasm-opt on the finished module, with these flags.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FLAGS", num_args = 0..=1, require_equals = true))]
    #[cfg_attr(feature = "clap", arg(default_missing_value = "-O2", value_delimiter = ' '))]
    #[cfg_attr(feature = "clap", arg(action = clap::ArgAction::Set))]
    pub wasm_opt: Option<Vec<String>>,
}

/// The kind of file that `compile` writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum OutputKind {
    /// A module that runs as it is.
    #[default]
    Module,
    /// A relocatable object for `wasm-ld`.
    Object,
    /// A shared library for Pyodide or Emscripten.
    SideModule,
}

/// `try` and `catch`, which every browser has and which is the default, or `try_table` of WebAssembly 3.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub enum ExceptionEncoding {
    /// `try` and `catch`.
    #[default]
    Legacy,
    /// `try_table` and `exnref`.
    Standard,
}

impl CodeOptions {
    pub(crate) fn resolve(&self, spell: Spelling) -> Result<llathe_wasm::Options, Error> {
        self.refuse_conflicts(spell)?;
        let mut options = llathe_wasm::Options::default();
        options.output = match self.output {
            OutputKind::Module => llathe_wasm::Output::Module,
            OutputKind::Object => llathe_wasm::Output::Object,
            OutputKind::SideModule => llathe_wasm::Output::SideModule,
        };
        options.exports.clone_from(&self.exports);
        options.stack_size = self.stack_size.unwrap_or(options.stack_size);
        (options.initial_memory, options.max_memory) = (self.initial_memory, self.max_memory);
        (options.import_memory, options.strip_names) = (self.import_memory, self.strip_names);
        options.debug_info = self.debug_info;
        if let Some(list) = &self.features {
            check_features(list).map_err(|why| Error::bad_option(&spell("features"), why))?;
            options.features.clone_from(list);
        }
        options.exceptions = match self.exceptions {
            ExceptionEncoding::Legacy => llathe_wasm::Exceptions::Legacy,
            ExceptionEncoding::Standard => llathe_wasm::Exceptions::Standard,
        };
        options.multivalue_abi = self.multivalue_abi;
        options.source_map.clone_from(&self.source_map);
        for name in &self.print_stages {
            match name.as_str() {
                "all" => options.print_stages.extend(Stage::ALL),
                _ => options.print_stages.push(
                    name.parse().map_err(|why: llathe_wasm::Error| Error::bad_option(&spell("print_stages"), why))?,
                ),
            }
        }
        options.print_functions.clone_from(&self.print_functions);
        Ok(options)
    }

    fn refuse_conflicts(&self, spell: Spelling) -> Result<(), Error> {
        let (exports, stack_size) = (("exports", !self.exports.is_empty()), ("stack_size", self.stack_size.is_some()));
        let (source_map, wasm_opt) = (("source_map", self.source_map.is_some()), ("wasm_opt", self.wasm_opt.is_some()));
        let (initial, most) =
            (("initial_memory", self.initial_memory.is_some()), ("max_memory", self.max_memory.is_some()));
        let (import_memory, strip_names) = (("import_memory", self.import_memory), ("strip_names", self.strip_names));
        match self.output {
            OutputKind::Module => {}
            OutputKind::Object => {
                let given = [exports, stack_size, initial, most, import_memory, strip_names, source_map, wasm_opt];
                Error::refuse_options(&given, &|| "an object, which its linker has yet to finish".into(), spell)?;
            }
            OutputKind::SideModule => {
                let side_module = || "a side module, which uses the main program's stack".into();
                Error::refuse_options(&[stack_size], &side_module, spell)?;
                let side_module = || "a side module, which uses the main program's memory".into();
                Error::refuse_options(&[initial, most, import_memory], &side_module, spell)?;
            }
        }
        let moved = || format!("`{}`, which moves the code that it describes", spell("wasm_opt"));
        let described =
            [source_map, ("debug_info", self.debug_info)].map(|(name, is_given)| (name, is_given && wasm_opt.1));
        Error::refuse_options(&described, &moved, spell)
    }
}

fn check_features(list: &str) -> Result<(), String> {
    let known: Vec<&str> = Features::all().names().collect();
    match list.split(',').find(|item| item.strip_prefix(['+', '-']).is_none_or(|name| !known.contains(&name))) {
        Some(item) => Err(format!("`{item}` is not `+` or `-` before one of {}", known.join(", "))),
        None => Ok(()),
    }
}
