//! Lowers a module: its symbols first, then its bodies in parallel, then its data and start-up code.

mod data;
mod declarations;
mod features;
mod helpers;
mod retarget;
mod startup;
mod symbols;

use llathe_ir::{Editor, Executor, Global, Module, Sort, Symbol as Name};
use rustc_hash::FxHashMap;

pub(crate) use data::MAX_EXPRESSION_DEPTH;
pub(crate) use declarations::{Declarations, MOST_PARAMETERS, Target};
pub use retarget::{SOURCE_TARGET_SECTION, is_retargeted};

use crate::code::{self, Body, Exit, SymbolId};
use crate::flow::{MOST_LOCALS, Traits};
use crate::graph::{self, Nesting};
use crate::output::{Binding, Content, Function, Lowered, SourceFile, Symbol};
use crate::select::{Selection, select, split_conditions};
use crate::{Error, Features, Options, Output, Signature, audit, exceptions, legalize, locals, prepare, ssa};

/// A lowered function. Its fixups name the library functions by their position after the module's own symbols.
struct LoweredBody {
    body: Body,
    externals: Vec<(Name, Signature)>,
    assumes_one_thread: bool,
}

pub(crate) fn lower(mut module: Module, options: &Options, executor: &dyn Executor) -> Result<Lowered, Error> {
    if options.source_map.is_some() && options.output == Output::Object {
        return Err(Error::new("an object can have no source map, as its linker moves the code"));
    }
    let is_foreign = is_retargeted(&module);
    let source_target = retarget::source_target(&module, options.output);
    if !is_foreign {
        declarations::check_target(&module)?;
    }
    startup::gather(&mut module)?;
    audit::check(&module, options.output)?;
    let features = features::choose(&module, is_foreign, options)?;
    let has_exceptions = features.contains(Features::EXCEPTION_HANDLING);
    if has_exceptions {
        exceptions::prepare(&mut module, options.output, features, is_foreign)?;
    }
    if is_foreign {
        retarget::run(&mut module, options.output, features)?;
        declarations::check_target(&module)?;
    }
    let setjmps = if has_exceptions { exceptions::find_setjmps(&module.cx) } else { Vec::new() };
    if has_exceptions {
        exceptions::define_longjmps(&mut module);
    }
    let stack_guard = prepare::declare_guard(&mut module, options.output);
    let mut declarations = Declarations::new(&module, features)?;
    (declarations.setjmps, declarations.stack_guard) = (setjmps, stack_guard);
    declarations.has_source_map = options.source_map.is_some();
    declarations.expects_jumps =
        has_exceptions && (options.output == Output::Object || exceptions::uses_jumps(&module.cx));
    // Only a linker makes a module whose memory other instances share.
    declarations.has_threads =
        options.output == Output::Object && features.contains(Features::ATOMICS | Features::BULK_MEMORY);
    declarations.is_position_independent = options.output == Output::SideModule;
    let mut lowered = symbols::declare(&module, &declarations)?;
    lowered.custom_sections.extend(source_target);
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
        let LoweredBody { mut body, externals: called, assumes_one_thread } =
            result.map_err(|error| error.at(cx.global(id).pos).in_function(cx.global_name(id)))?;
        lowered.assumes_one_thread |= assumes_one_thread;
        for location in &body.locations {
            lowered.files.entry(location.file).or_insert_with(|| SourceFile::new(cx, location.file));
        }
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
    helpers::supply(&module, options.output, &mut lowered)?;
    startup::add(&module, &declarations, options, &mut lowered)?;
    Ok(lowered)
}

/// The symbol of a function that another module defines.
fn import(name: String, signature: Signature) -> Symbol {
    Symbol::new(name, Binding::Global, Content::Function(Box::new(Function { signature, ..Function::default() })))
}

fn lower_function(mut ed: Editor, declarations: &Declarations) -> Result<LoweredBody, Error> {
    if !ed.has_attr(llathe_ir::AttrKind::OptNone) {
        llathe_passes::promote_copied_bytes(&mut ed);
    }
    if declarations.features.contains(Features::EXCEPTION_HANDLING) {
        exceptions::lower(&mut ed, &declarations.setjmps, declarations.features)?;
    }
    if declarations.features.contains(Features::TAIL_CALL) {
        prepare::mark_tail_calls(&mut ed);
    }
    let canary = declarations.stack_guard.and_then(|guard| prepare::protect_stack(&mut ed, guard));
    let mut legalized = legalize::function(&mut ed, declarations.features)?;
    legalized.canary = canary;
    split_conditions(&mut ed);
    let Selection { function, signatures, externals, locations, parks } = select(ed.view(), &legalized, declarations)?;
    let results = if let Target::Function(own) = declarations.target(ed.id) { own.results.len() as u32 } else { 0 };

    let predecessors = graph::predecessors(function.blocks.iter().map(|block| Exit::targets(&block.exit)));
    let placement = ssa::sink(&function, Nesting::new(&predecessors).as_ref());
    let stacked = ssa::stackify(&function, &placement);
    let flow = locals::assign(&function, ed.param_count(), stacked, &predecessors);
    let expects_jumps = declarations.expects_jumps;
    let (locals, ops) = flow.finish(Traits { results, parks, has_locations: !locations.is_empty(), expects_jumps });
    if locals.len() + ed.param_count() > MOST_LOCALS {
        return Err(Error::new(format!(
            "its exceptions need more than {MOST_LOCALS} locals, which engines do not accept"
        )));
    }
    let body = Body { signatures, locations, ..code::encode(&locals, &ops, &function.vectors) };
    Ok(LoweredBody { body, externals, assumes_one_thread: legalized.assumes_one_thread })
}
