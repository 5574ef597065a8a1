//! What a compiler's or a linker's flags ask of llathe.

use llathe_driver::{Error, ExceptionEncoding, Options, OutputKind};
use llathe_passes::OptLevel;

/// What a module needs to share its memory, even if it has no function that says so.
pub(crate) const THREAD_FEATURES: &str = "+atomics,+bulk-memory";

/// The options for an object, before any flag.
pub(crate) fn object_options() -> Options {
    let mut options = Options::default();
    options.code.output = OutputKind::Object;
    options
}

pub(crate) fn pipeline(level: OptLevel) -> String {
    match level {
        // Such a function may have no definition anywhere, so front ends count on this at every level.
        OptLevel::O0 => "default<O0>,always-inline,globaldce".into(),
        _ => format!("default<{level:?}>"),
    }
}

/// Carries out `-mllvm OPTION`.
pub(crate) fn apply_llvm_option(option: &str, options: &mut Options) -> Result<(), Error> {
    let (name, value) = option.split_once('=').unwrap_or((option, "true"));
    let is_on = !matches!(value, "false" | "0");
    let tuning = &mut options.pipeline.tuning;
    match name.trim_start_matches('-') {
        // Exceptions and `setjmp` are compiled wherever the code has the feature for them.
        "wasm-enable-eh" if is_on => {}
        "wasm-enable-sjlj" if is_on => add_features(options, "+exception-handling"),
        "wasm-use-legacy-eh" => {
            options.code.exceptions = if is_on { ExceptionEncoding::Legacy } else { ExceptionEncoding::Standard };
        }
        "inline-threshold" if value.parse::<i32>().is_ok() => tuning.inline_threshold = value.parse().ok(),
        "vectorize-loops" => tuning.vectorize_loops = Some(is_on),
        "vectorize-slp" => tuning.vectorize_slp = Some(is_on),
        "interleave-loops" => tuning.interleave_loops = Some(is_on),
        _ => {
            return Err(Error::usage(format!("`-mllvm {option}` is for LLVM, whose work llathe does here")).with_help(
                "llathe takes -inline-threshold, -interleave-loops, -vectorize-loops, -vectorize-slp, -wasm-enable-eh, \
                 -wasm-enable-sjlj and -wasm-use-legacy-eh; leave out the others",
            ));
        }
    }
    Ok(())
}

pub(crate) fn add_features(options: &mut Options, list: &str) {
    let features = &mut options.code.features;
    *features = Some(features.as_ref().map_or_else(|| list.into(), |own| format!("{own},{list}")));
}
