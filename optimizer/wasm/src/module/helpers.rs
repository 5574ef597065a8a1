//! Gives a finished module the routines that an object would take from its C library.

use llathe_ir::Module;

use super::{Declarations, Target, lower_function};
use crate::output::{Content, Lowered};
use crate::{Error, runtime};

/// Supplies the body of each undefined function that the runtime has, unless the program says where to import it from.
pub(super) fn supply(lowered: &mut Lowered) -> Result<(), Error> {
    let mut library: Option<(Module, Declarations)> = None;
    for symbol in &mut lowered.symbols {
        let Content::Function(function) = &mut symbol.content else { continue };
        let is_open = function.body.is_none() && function.import_module.is_none() && function.import_name.is_none();
        if !is_open || !runtime::provides(&symbol.name, lowered.features) {
            continue;
        }
        let (module, declarations) = library.get_or_insert_with(|| {
            let module: Module = runtime::SOURCE.parse().expect("the runtime is valid IR");
            let declarations = Declarations::new(&module, lowered.features).expect("the runtime is for wasm32");
            (module, declarations)
        });
        let fits = |&id: &_| matches!(declarations.target(id), Target::Function(signature) if **signature == function.signature);
        if let Some(ed) = module.cx.find_global(&symbol.name).filter(fits).and_then(|id| module.edit(id)) {
            let body = lower_function(ed, declarations)?.body;
            assert!(body.fixups.iter().all(|fixup| !fixup.kind.names_symbol()), "a helper refers to nothing");
            function.body = Some(body);
            symbol.public = false;
        }
    }
    Ok(())
}
