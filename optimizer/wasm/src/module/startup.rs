//! What runs before and after `main`: constructors, destructors, and the form of `main` that a C library calls.

use llathe_ir::{Context, Module, Sort};

use super::data::Linear;
use super::symbols::list_entries;
use super::{Declarations, Target, import};
use crate::ValType::I32;
use crate::code::{self, Arity, Op, SymbolId, opcode};
use crate::output::{Binding, Content, Function, LINKER_SYMBOLS, Lowered, Runs, Segment, Symbol};
use crate::runtime::Libcall;
use crate::{Error, Options, Output, Signature, ValType};

const CALL_CTORS: &str = "__wasm_call_ctors";
const CALL_DTORS: &str = "__wasm_call_dtors";

/// Reads the sections that list constructors and destructors.
pub(super) fn gather(module: &mut Module) -> Result<(), Error> {
    module.gather_startup_functions().map_err(|id| {
        let message = format!("@{} is in a section of constructors, but holds no functions", module.cx.global_name(id));
        Error::new(message).at(module.cx.global(id).pos)
    })
}

pub(super) fn add(
    module: &Module,
    declarations: &Declarations,
    options: &Options,
    lowered: &mut Lowered,
) -> Result<(), Error> {
    lowered.constructors = read_list(&module.cx, "llvm.global_ctors", declarations, lowered)?;
    let destructors = read_list(&module.cx, "llvm.global_dtors", declarations, lowered)?;
    if options.output != Output::Module {
        for group in destructors.chunk_by(|a, b| a.0 == b.0) {
            register_destructors(group, lowered);
        }
        lowered.constructors.sort_on(|&(priority, _)| priority);
    }
    if options.output == Output::Object {
        wrap_main(lowered);
        return Ok(());
    }
    let calls: Vec<Op> = lowered.constructors.iter().map(|&(_, id)| Op::Call(id, Arity::new(0, 0))).collect();
    let is_side_module = options.output == Output::SideModule;
    lowered.call_ctors = Some(define_for_linker(CALL_CTORS, &calls, is_side_module, lowered)?);
    if is_side_module {
        return Ok(());
    }
    if !destructors.is_empty() {
        // Nothing tells a module that its host is done with it, so the host may have to say so.
        let calls = [return_unless_first(lowered), calls_in_reverse(&destructors)].concat();
        lowered.call_dtors = Some(define_for_linker(CALL_DTORS, &calls, true, lowered)?);
    } else {
        define_for_linker(CALL_DTORS, &[], false, lowered)?;
    }
    for name in options.exports.iter().filter(|name| LINKER_SYMBOLS.contains(&name.as_str())) {
        if find(lowered, name).is_none() {
            lowered.add(Symbol::new(name.clone(), Binding::Global, Content::Data(None)));
        }
    }
    Ok(())
}

/// Defines a function that a linker would, and that the module may have declared.
fn define_for_linker(name: &str, ops: &[Op], is_exported: bool, lowered: &mut Lowered) -> Result<SymbolId, Error> {
    let mut symbol = define(name.into(), &[], &[], ops);
    if let Content::Function(function) = &mut symbol.content {
        function.export_name = is_exported.then(|| name.into());
    }
    let Some(id) = find(lowered, name) else { return Ok(lowered.add(symbol)) };
    if lowered.symbol(id).is_defined() && !is_exported {
        // The module's own function of that name is an ordinary one.
        return Ok(lowered.add(Symbol { name: format!(".L{name}"), ..symbol }));
    } else if lowered.symbol(id).function().is_none_or(|f| f.body.is_some() || f.signature != Signature::default()) {
        return Err(Error::new(format!("@{name} is the linker's; it can only be declared, as `void ()`")));
    }
    lowered.symbols[id as usize] = symbol;
    Ok(id)
}

/// Code that lets the rest of its function run only once.
fn return_unless_first(lowered: &mut Lowered) -> Vec<Op> {
    let (section, runs, fixups) = (".bss".into(), Runs::default(), Vec::new());
    let flag = Segment { section, align_log2: 2, size: 4, runs, fixups, is_string: false };
    let flag = lowered.add(Symbol::new(".Lhas_run".into(), Binding::Local, Content::Data(Some(flag))));
    let access = |opcode| Op::Access { opcode, align_log2: 2, lane: 0, offset: 0, symbol: Some(flag) };
    vec![Op::I32(0), access(opcode::LOAD.0), Op::BrIf(0), Op::I32(0), Op::I32(1), access(opcode::STORE.0)]
}

/// The functions of a list of constructors or destructors, by ascending priority.
fn read_list(
    cx: &Context,
    name: &str,
    declarations: &Declarations,
    lowered: &mut Lowered,
) -> Result<Vec<(u32, SymbolId)>, Error> {
    let mut list = Vec::new();
    for entry in list_entries(cx, name) {
        let Some(function) = cx.element(entry, 1).filter(|&function| !cx.is_zero(function)) else { continue };
        let priority = cx.element(entry, 0).and_then(|priority| cx.as_u64(priority)).unwrap_or_default() as u32;
        let id = Linear::global_and_offset(cx, function).map(|(id, _)| id);
        let Some((id, Target::Function(signature))) = id.map(|id| (id, declarations.target(id))) else {
            let pos = cx.find_global(name).map(|list| cx.global(list).pos).unwrap_or_default();
            return Err(Error::new(format!("an entry of @{name} is not a function")).at(pos));
        };
        let mut id = id.as_u32();
        if **signature != Signature::default() {
            let name = format!(".L{}.without_arguments", lowered.symbol(id).name);
            id = lowered.add(define(name, &[], &[], &call_with_zeros(id, signature)));
        }
        list.push((priority, id));
    }
    list.sort_on(|&(priority, _)| priority);
    Ok(list)
}

fn call_with_zeros(callee: SymbolId, signature: &Signature) -> Vec<Op> {
    let zero = |ty: &ValType| match ty {
        ValType::I32 => Op::I32(0),
        ValType::I64 => Op::I64(0),
        ValType::F32 => Op::F32(0),
        ValType::F64 => Op::F64(0),
        ValType::V128 => Op::Plain(opcode::UNREACHABLE),
        _ => Op::Typed(opcode::REF_NULL, *ty),
    };
    let drops = signature.results.iter().map(|_| Op::Plain(opcode::DROP));
    signature
        .params
        .iter()
        .map(zero)
        .chain([Op::Call(callee, Arity::new(signature.params.len(), signature.results.len()))])
        .chain(drops)
        .collect()
}

fn calls_in_reverse(destructors: &[(u32, SymbolId)]) -> Vec<Op> {
    destructors.iter().rev().map(|&(_, id)| Op::Call(id, Arity::new(0, 0))).collect()
}

/// A local function with this code.
fn define(name: String, params: &[ValType], results: &[ValType], ops: &[Op]) -> Symbol {
    let signature = Signature { params: params.into(), results: results.into() };
    let function = Function { signature, body: Some(code::encode(&[], ops, &[])), ..Function::default() };
    Symbol::new(name, Binding::Local, Content::Function(Box::new(function)))
}

fn find(lowered: &Lowered, name: &str) -> Option<SymbolId> {
    lowered.symbols.iter().position(|symbol| symbol.name == name).map(|id| id as SymbolId)
}

/// Objects cannot list destructors, so a constructor of the same priority hands them to the C library.
fn register_destructors(group: &[(u32, SymbolId)], lowered: &mut Lowered) {
    let priority = group[0].0;
    let run = lowered.add(define(format!(".Lrun_destructors.{priority}"), &[I32], &[], &calls_in_reverse(group)));
    let [at_exit, handle] = [Libcall::AtExit, Libcall::DsoHandle].map(Libcall::name);
    let at_exit = find(lowered, at_exit).unwrap_or_else(|| {
        lowered.add(import(at_exit.into(), Signature { params: [I32; 3][..].into(), results: [I32][..].into() }))
    });
    let handle = find(lowered, handle).unwrap_or_else(|| {
        lowered.add(Symbol { hidden: true, ..Symbol::new(handle.into(), Binding::Weak, Content::Data(None)) })
    });
    let register = [Op::FunctionPointer(run), Op::I32(0), Op::Address(handle, 0), Op::Call(at_exit, Arity::new(3, 1))];
    let trap_on_failure = [Op::If(None), Op::Plain(opcode::UNREACHABLE), Op::Plain(opcode::END)];
    let name = format!(".Lregister_destructors.{priority}");
    let constructor = lowered.add(define(name, &[], &[], &[&register[..], &trap_on_failure].concat()));
    lowered.constructors.push((priority, constructor));
}

/// C libraries call `main` with two arguments, or `__original_main` with none.
fn wrap_main(lowered: &mut Lowered) {
    let takes_nothing = |&id: &SymbolId| {
        let symbol = lowered.symbol(id);
        let fits =
            |function: &Function| function.signature.params.is_empty() && function.signature.results[..] == [I32];
        symbol.binding != Binding::Local && symbol.function().is_some_and(fits) && symbol.is_defined()
    };
    let Some(main) = find(lowered, "main").filter(takes_nothing) else { return };
    if find(lowered, "__original_main").is_none() {
        let original = &mut lowered.symbols[main as usize];
        let name = std::mem::replace(&mut original.name, "__original_main".into());
        let (binding, hidden) = (original.binding, original.hidden);
        lowered.add(Symbol {
            binding,
            hidden,
            ..define(name, &[I32, I32], &[I32], &[Op::Call(main, Arity::new(0, 1))])
        });
    }
}
