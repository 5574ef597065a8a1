//! Lowers a module: its symbols first, then its bodies in parallel, then its data and start-up code.

mod data;
mod declarations;
mod features;
mod function;
mod helpers;
mod position_independent;
mod retarget;
mod startup;
mod storage;
mod symbols;

use llathe_ir::{Editor, Executor, Global, Module, Sort, Symbol as Name};
use rustc_hash::FxHashMap;

pub(crate) use data::MAX_EXPRESSION_DEPTH;
pub(crate) use declarations::{Declarations, MOST_PARAMETERS, Target};
pub use retarget::{SOURCE_TARGET_SECTION, is_retargeted};
pub(crate) use storage::Storage;

use crate::code::{CALL_TABLE, SymbolId};
use crate::debug::Detail;
use crate::output::{Binding, Content, Function, Lowered, Symbol, Variable, VariableKind};
use crate::stage::Recorder;
use crate::{
    Error, Features, Listing, Options, Output, Signature, ValType, assembly, audit, exceptions, prepare, sharing,
};
use function::LoweredBody;

pub(crate) fn lower(mut module: Module, options: &Options, executor: &dyn Executor) -> Result<Lowered, Error> {
    if options.source_map.is_some() && options.output == Output::Object {
        return Err(Error::new("an object can have no source map, as its linker moves the code"));
    }
    let is_foreign = is_retargeted(&module);
    let source_target = retarget::source_target(&module, options.output);
    if !is_foreign {
        declarations::check_target(&module)?;
    }
    assembly::declare(&mut module, is_foreign)?;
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
    prepare::return_as_values(&mut module, features, executor);
    let stack_guard = prepare::declare_guard(&mut module, options.output);
    let mut declarations = Declarations::new(&module, features)?;
    (declarations.setjmps, declarations.stack_guard) = (setjmps, stack_guard);
    declarations.detail = match (options.debug_info, &options.source_map) {
        (true, _) => Detail::Everything,
        (false, Some(_)) => Detail::Lines,
        (false, None) => Detail::Nothing,
    };
    declarations.expects_jumps =
        has_exceptions && (options.output == Output::Object || exceptions::uses_jumps(&module.cx));
    // Only a linker makes a module whose memory other instances share.
    declarations.has_threads =
        options.output == Output::Object && features.contains(Features::ATOMICS | Features::BULK_MEMORY);
    // Other targets set the flag by default, and for their own sake.
    let is_pic_object = options.output == Output::Object && !is_foreign && module.is_flag_set("PIC Level");
    declarations.is_position_independent = options.output == Output::SideModule || is_pic_object;
    let mut lowered = symbols::declare(&module, &declarations)?;
    lowered.custom_sections.extend(source_target);
    let ids: Vec<Global> =
        module.definitions().map(|f| f.id).filter(|&id| symbols::is_emitted(module.cx.global(id))).collect();
    // Each job owns its body, so that memory is given back as the work goes on.
    let mut jobs: Vec<_> = ids.into_iter().filter_map(|id| Some((id, module.take_body(id)?))).collect();
    // Starting with the largest keeps every thread busy to the end.
    jobs.sort_on(|(_, body)| std::cmp::Reverse(body.inst_count()));
    let cx = &module.cx;
    // The stages take about as long as four passes.
    let work = 4 * jobs.iter().map(|(_, body)| body.inst_count()).sum::<usize>();
    let mut bodies = executor.for_work(work).map(jobs, |(id, mut body)| {
        let mut recorder = Recorder::default();
        if options.print_functions.is_empty() || options.print_functions.iter().any(|name| *name == cx.global_name(id))
        {
            recorder.wanted = &options.print_stages;
        }
        (id, function::lower(Editor::new(cx, id, &mut body), &declarations, &mut recorder), recorder.texts)
    });
    bodies.sort_on(|&(id, ..)| id);

    let (mut externals, mut call_table) = (FxHashMap::default(), None);
    for (id, result, texts) in bodies {
        let listing = |(stage, text)| Listing { stage, function: cx.global_name(id).into(), text };
        lowered.listings.extend(texts.into_iter().map(listing));
        let LoweredBody { mut body, externals: called, assumes_one_thread } =
            result.map_err(|error| error.at(cx.global(id).pos).in_function(cx.global_name(id)))?;
        lowered.assumes_one_thread |= assumes_one_thread;

        let mut declare = |(name, signature): (Name, Signature)| {
            *externals.entry(name).or_insert_with(|| lowered.add(import(cx.text(name).into(), signature)))
        };
        let called: Vec<SymbolId> = called.into_iter().map(&mut declare).collect();
        for fixup in body.fixups.iter_mut().filter(|fixup| fixup.kind.names_symbol()) {
            if fixup.target == CALL_TABLE {
                fixup.target = *call_table.get_or_insert_with(|| lowered.add(table_for_calls()));
            } else if let Some(index) = fixup.target.checked_sub(declarations.first_external()) {
                fixup.target = called[index as usize];
            }
        }
        if let Content::Function(function) = &mut lowered.symbols[id.as_u32() as usize].content {
            function.body = Some(body);
        }
    }
    sharing::share(cx, &mut lowered, options.output);
    helpers::supply(&module, options.output, &mut lowered)?;
    startup::add(&module, &declarations, options, &mut lowered)?;
    if is_pic_object {
        position_independent::rewrite(&mut lowered, module.cx.triple.contains("emscripten"));
    }
    lowered.source = (declarations.detail > Detail::Nothing).then_some(module);
    Ok(lowered)
}

/// The symbol of a function that another module defines.
fn import(name: String, signature: Signature) -> Symbol {
    Symbol::new(name, Binding::Global, Content::Function(Box::new(Function { signature, ..Function::default() })))
}

/// The table through which a `funcref` is called. Objects share it under LLVM's name.
fn table_for_calls() -> Symbol {
    let (ty, kind) = (ValType::FuncRef, VariableKind::Table { size: 1 });
    let table = Variable { ty, kind, is_defined: true, import_module: None, import_name: None };
    Symbol::new("__funcref_call_table".into(), Binding::Weak, Content::Variable(Box::new(table)))
}
