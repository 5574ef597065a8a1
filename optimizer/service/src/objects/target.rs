//! The machine that a module is optimized and compiled for.

use llathe_driver::Error;
use llathe_ir::{Attr, DataLayout, Global, Module, Symbol};
use serde::Deserialize;

use super::functions;

/// A target machine. It only fills in what a module leaves open.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(crate) struct Machine {
    triple: String,
    cpu: String,
    features: String,
}

impl Machine {
    /// Writes into the module, or into one of its functions, what passes and the code generator read there.
    pub(super) fn apply(&self, module: &mut Module, only: Option<Global>) {
        adopt_triple(module, &self.triple);
        let ids: Vec<Global> = functions(module, only).iter().map(|f| f.id).collect();
        for (key, value) in [(Symbol::TARGET_CPU, &self.cpu), (Symbol::TARGET_FEATURES, &self.features)] {
            for &id in ids.iter().filter(|_| !value.is_empty()) {
                module.cx.map_function_attrs(id, |cx, set| {
                    cx.with_attr(set, Attr::String(key, cx.string_attr(set, key).unwrap_or_else(|| cx.symbol(value))))
                });
            }
        }
    }
}

/// Gives a module that names no target this one, as sizes that passes fold are otherwise those of some other machine.
/// A new module of `llvmlite.ir` is for `unknown`.
pub(super) fn adopt_triple(module: &mut Module, triple: &str) {
    if matches!(module.cx.triple.split('-').next(), Some("" | "unknown")) {
        set_triple(module, triple);
    }
}

pub(super) fn set_triple(module: &mut Module, triple: &str) {
    triple.clone_into(&mut module.cx.triple);
    if module.cx.data_layout().text().is_none() {
        module.cx.set_data_layout(DataLayout::for_triple(triple));
    }
}

/// With no text, the layout follows from the triple.
pub(super) fn set_data_layout(module: &mut Module, text: &str) -> Result<(), Error> {
    let layout = if text.is_empty() { DataLayout::for_triple(&module.cx.triple) } else { parse_layout(text)? };
    module.cx.set_data_layout(layout);
    Ok(())
}

pub(super) fn parse_layout(text: &str) -> Result<DataLayout, Error> {
    DataLayout::parse(text).map_err(Error::input)
}
