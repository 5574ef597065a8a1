//! Lowers a module: its symbols first, then its bodies in parallel, then its data and start-up code.

mod data;
mod declarations;
mod helpers;
mod retarget;
mod startup;
mod symbols;

use llathe_ir::{Editor, Executor, Global, Module, Sort, Symbol as Name};
use rustc_hash::FxHashMap;

pub(crate) use data::MAX_EXPRESSION_DEPTH;
pub(crate) use declarations::{Declarations, MOST_PARAMETERS, Target};
pub use retarget::is_retargeted;

use crate::code::{self, Body, Exit, SymbolId};
use crate::graph::{self, Nesting};
use crate::output::{Binding, Content, Function, Lowered, Symbol};
use crate::select::{Selection, select, split_conditions};
use crate::{Error, Options, Output, Signature, legalize, locals, ssa};

/// The most locals, parameters included, that engines accept in a function.
const MOST_LOCALS: usize = 50_000;

/// A lowered function. Its fixups name the library functions by their place after the module's own symbols.
struct LoweredBody {
    body: Body,
    externals: Vec<(Name, Signature)>,
}

pub(crate) fn lower(mut module: Module, options: &Options, executor: &dyn Executor) -> Result<Lowered, Error> {
    let is_foreign = is_retargeted(&module);
    if is_foreign {
        retarget::run(&mut module, options.output)?;
    }
    let mut declarations = Declarations::new(&module, is_foreign)?;
    declarations.is_position_independent = options.output == Output::SideModule;
    let mut lowered = symbols::declare(&module, &declarations)?;
    let ids: Vec<Global> =
        module.definitions().map(|f| f.id).filter(|&id| symbols::is_emitted(module.cx.global(id))).collect();
    // Each job owns its body, so that memory is given back as the work goes on.
    let mut jobs: Vec<_> = ids.into_iter().filter_map(|id| Some((id, module.take_body(id)?))).collect();
    // Starting with the largest keeps every thread busy to the end.
    jobs.sort_on(|(_, body)| std::cmp::Reverse(body.inst_count()));
    let cx = &module.cx;
    let mut bodies =
        executor.map(jobs, |(id, mut body)| (id, lower_function(Editor::new(cx, id, &mut body), &declarations)));
    bodies.sort_on(|&(id, _)| id);

    let mut externals = FxHashMap::default();
    for (id, result) in bodies {
        let LoweredBody { mut body, externals: called } =
            result.map_err(|error| error.at(cx.global(id).pos).in_function(cx.global_name(id)))?;
        let mut declare = |(name, signature): (Name, Signature)| {
            *externals.entry(name).or_insert_with(|| lowered.add(import(cx.text(name).into(), signature)))
        };
        let called: Vec<SymbolId> = called.into_iter().map(&mut declare).collect();
        for fixup in body.fixups.iter_mut().filter(|fixup| fixup.kind.names_symbol()) {
            if let Some(index) = fixup.target.checked_sub(declarations.first_external()) {
                fixup.target = called[index as usize];
            }
        }
        if let Content::Function(function) = &mut lowered.symbols[id.as_u32() as usize].content {
            function.body = Some(body);
        }
    }
    if options.output != Output::Object {
        helpers::supply(&mut lowered)?;
    }
    startup::add(&module, &declarations, options.output, &mut lowered)?;
    Ok(lowered)
}

/// The symbol of a function that another module defines.
fn import(name: String, signature: Signature) -> Symbol {
    Symbol::new(name, Binding::Global, Content::Function(Box::new(Function { signature, ..Function::default() })))
}

fn lower_function(mut ed: Editor, declarations: &Declarations) -> Result<LoweredBody, Error> {
    let legalized = legalize::function(&mut ed, declarations.features)?;
    split_conditions(&mut ed);
    let Selection { function, signatures, externals } = select(ed.view(), &legalized, declarations)?;
    let has_results =
        matches!(declarations.target(ed.id), Target::Function(signature) if !signature.results.is_empty());

    let predecessors = graph::predecessors(function.blocks.iter().map(|block| Exit::targets(&block.exit)));
    let placement = ssa::place(&function, Nesting::new(&predecessors).as_ref());
    let stacked = ssa::stackify(&function, &placement);
    let flow = locals::assign(&function, ed.param_count(), stacked, &predecessors);
    let (locals, ops) = flow.finish(has_results);
    if locals.len() + ed.param_count() > MOST_LOCALS {
        return Err(Error::new(format!(
            "more than {MOST_LOCALS} values are alive at once, which engines do not accept"
        )));
    }
    Ok(LoweredBody { body: Body { signatures, ..code::encode(&locals, &ops, &function.raw) }, externals })
}
