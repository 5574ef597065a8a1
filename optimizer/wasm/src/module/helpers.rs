//! Gives a module the routines that a linker would take from a library.

use llathe_ir::{MdOperand, Module};

use super::{Declarations, Target};
use crate::code::SymbolId;
use crate::output::{Binding, Content, Function, Lowered, Symbol};
use crate::runtime::{self, Scope};
use crate::stage::Recorder;
use crate::{Error, Features, Output};

/// The function of a symbol that nothing defines, unless the program says where to import it from.
fn open_function(symbol: &Symbol) -> Option<&Function> {
    symbol.function().filter(|f| f.body.is_none() && f.import_module.is_none() && f.import_name.is_none())
}

pub(super) fn supply(module: &Module, output: Output, lowered: &mut Lowered) -> Result<(), Error> {
    // rustc links these into every module, so its users expect to import none of them.
    let has_builtins = output == Output::Module && is_from_rustc(module);
    if has_builtins {
        supply_math(lowered);
    }
    for symbol in lowered.symbols.iter_mut().filter(|symbol| open_function(symbol).is_some()) {
        let Some((scope, text)) = runtime::helper(&symbol.name) else { continue };
        let is_wanted = match scope {
            Scope::Always => true,
            Scope::Linked => output != Output::Object && !may_set_errno(module, &symbol.name),
            Scope::WithExceptions => {
                output != Output::Object && lowered.features.contains(Features::EXCEPTION_HANDLING)
            }
            Scope::FromRustc => has_builtins,
        };
        let (true, Content::Function(function)) = (is_wanted, &mut symbol.content) else { continue };
        let mut module: Module = text.parse().expect("the runtime is valid IR");
        let declarations = &Declarations::new(&module, lowered.features).expect("the runtime is for wasm32");
        let fits = |&id: &_| matches!(declarations.target(id), Target::Function(signature) if **signature == function.signature);
        if let Some(ed) = module.cx.find_global(&symbol.name).filter(fits).and_then(|id| module.edit(id)) {
            let body = super::function::lower(ed, declarations, &mut Recorder::default())?.body;
            assert!(body.fixups.iter().all(|fixup| !fixup.kind.names_symbol()), "a helper refers to nothing");
            function.body = Some(body);
            (symbol.public, symbol.binding) = (false, Binding::Local);
        }
    }
    Ok(())
}

/// Whether the program calls a helper's namesake in the C library, and could miss what that leaves in `errno`.
fn may_set_errno(module: &Module, name: &str) -> bool {
    name.starts_with("fmod") && [name, "__errno_location"].iter().all(|name| module.cx.find_global(name).is_some())
}

/// Links the whole library of mathematics. The writer leaves out what nothing reaches.
fn supply_math(lowered: &mut Lowered) {
    let first = lowered.symbols.len();
    lowered.symbols.extend(runtime::math_library(first as SymbolId));
    let (own, library) = lowered.symbols.split_at_mut(first);
    for symbol in own {
        let Some(wanted) = open_function(symbol) else { continue };
        let fits = |it: &Symbol| {
            it.name == symbol.name && it.function().is_some_and(|f| f.body.is_some() && f.signature == wanted.signature)
        };
        if let Some(index) = library.iter().position(fits) {
            (symbol.content, symbol.public) =
                (Content::Alias { target: (first + index) as SymbolId, offset: 0 }, false);
        }
    }
}

fn is_from_rustc(module: &Module) -> bool {
    let cx = &module.cx;
    let mut operands = module.named_nodes("llvm.ident").flat_map(|node| cx.md_tuple(node));
    operands.any(|operand| matches!(*operand, MdOperand::String(text) if cx.bytes(text).starts_with(b"rustc ")))
}
