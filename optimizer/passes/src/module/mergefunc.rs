//! Keeps one of each set of functions that have the same code.
//!
//! Calls go to the one that stays. Another goes away if its address does not matter, and else becomes a thunk.
//! Functions that the linker may replace are left alone. Callers may become equal in turn, so it takes a few
//! iterations.

use cranelift_entity::{EntitySet, SecondaryMap};
use llathe_ir::link::replace_globals;
use llathe_ir::{
    Attachments, AttrKind, AttrList, Block, CallInfo, CallingConvention, Flags, Function, Global, Inst, Linkage,
    MdOperand, Module, Op, Sort, Symbol, Type, UnnamedAddr, Value, ValueKind,
};
use rustc_hash::FxHashMap;

use super::edits::pinned_globals;
use super::globaldce::remove_unused;
use crate::analysis::call_sites::CallSites;
use crate::{PassContext, PassResult, RemarkKind};

const MAX_ITERATIONS: usize = 6;
/// A thunk is a call and a `ret`.
const THUNK_SIZE: usize = 2;

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let (mut merged, mut changed) = (EntitySet::<Global>::new(), false);
    for _ in 0..MAX_ITERATIONS {
        let pairs = duplicates(module, context, &merged);
        if pairs.is_empty() {
            break;
        }
        context.count("merged", pairs.len());
        merged.extend(pairs.iter().map(|pair| pair.0));
        changed |= merge(module, context, &pairs);
    }
    let removed = remove_unused(module, context, &|_, id, _| merged.contains(id));
    Ok((changed || removed > 0).into())
}

/// Pairs each function with an equal one that stays.
fn duplicates(module: &Module, context: &mut PassContext<'_>, merged: &EntitySet<Global>) -> Vec<(Global, Global)> {
    let mut functions: Vec<_> = module.definitions().filter(|&f| !merged.contains(f.id) && may_merge(f)).collect();
    // Every module must pick the same one, or the linker could make two thunks call each other.
    functions.sort_on(|f| (!f.global().is_exact(), f.cx.bytes(f.global().name())));
    let shapes = context.executor().map(&functions, |&f| shape(f));
    let (mut first, mut pairs) = (FxHashMap::default(), Vec::new());
    for (&f, shape) in functions.iter().zip(shapes) {
        let kept = *first.entry(shape).or_insert(f.id);
        if kept != f.id {
            context.remark(RemarkKind::Passed, "Merged", f, f.terminator(f.entry()), || {
                format!("'{}' has the same code as '{}'", f.cx.global_label(f.id), f.cx.global_label(kept))
            });
            pairs.push((f.id, kept));
        }
    }
    pairs
}

fn may_merge(f: Function<'_>) -> bool {
    let data = f.global();
    !data.is_interposable()
        && data.linkage != Linkage::AvailableExternally
        // Nothing outside its comdat may name it.
        && !(data.linkage.is_local() && data.comdat.is_some())
        && f.labels().is_empty()
        && ![AttrKind::OptNone, AttrKind::Naked, AttrKind::NoMerge].iter().any(|&kind| f.has_attr(kind))
}

/// One item of all that a function's behaviour depends on.
#[derive(PartialEq, Eq, Hash)]
enum Part {
    Signature(Type, AttrList, CallingConvention, u32),
    Name(Option<Symbol>),
    Inst(Op, Type, Flags, Attachments),
    Operand(Option<Value>),
    Hint(MdOperand),
}

/// The function with its values numbered by position, and without names and debug information.
fn shape(f: Function<'_>) -> Vec<Part> {
    let (cx, data) = (f.cx, f.global());
    let info = data.as_function().expect("it is a function");
    let (mut insts, mut blocks) = (SecondaryMap::<Inst, u32>::new(), SecondaryMap::<Block, u32>::new());
    f.insts().zip(0..).for_each(|(inst, number)| insts[inst] = number);
    f.blocks().zip(0..).for_each(|(block, number)| blocks[block] = number);
    let mut parts = vec![Part::Signature(data.value_type, info.attrs, info.convention, data.address_space)];
    // Only calls of a function with a subprogram are sure to have a location.
    let described = cx.attachment(data.attachments, Symbol::DBG).map(|_| Symbol::DBG);
    parts.extend([data.section, data.partition, info.gc, described].map(Part::Name));
    parts.extend([info.prefix, info.prologue, info.personality].map(Part::Operand));
    let marks = cx.attachment_list(data.attachments).iter().filter(|entry| entry.0 != Symbol::DBG);
    parts.extend(marks.map(|entry| Part::Hint(MdOperand::Node(entry.1))));
    for inst in f.insts() {
        let is_unique = |kind| matches!(kind, Symbol::LOOP | Symbol::DI_ASSIGN_ID);
        let attachments = cx.map_attachments(f.attachments(inst), |kind, node| (!is_unique(kind)).then_some(node));
        parts.push(Part::Inst(f.op(inst), f.result_type(inst), f.flags(inst), attachments));
        let hints = f.attachment(inst, Symbol::LOOP).into_iter().flat_map(|id| super::strip::loop_hints(cx, id));
        parts.extend(hints.map(Part::Hint));
        parts.extend(f.operands(inst).iter().enumerate().map(|(index, &operand)| {
            Part::Operand(match operand.kind() {
                ValueKind::Inst(inst) => Some(Inst::from_u32(insts[inst]).into()),
                ValueKind::Block(block) => Some(Block::from_u32(blocks[block]).into()),
                _ if index == 0 && operand == f.id.into() && f.call(inst).is_some() => None,
                _ => Some(operand),
            })
        }));
    }
    parts
}

fn merge(module: &mut Module, context: &mut PassContext<'_>, pairs: &[(Global, Global)]) -> bool {
    let (sites, pinned) = (CallSites::new(module, context), pinned_globals(&module.cx));
    let mut changed = false;
    for &(old, kept) in pairs {
        for site in sites.of(old) {
            module.edit(site.caller).expect("a caller has a body").set_operand(site.inst, 0, kept);
            changed = true;
        }
    }
    let mut renamed = Vec::new();
    for &(old, kept) in pairs {
        let data = module.cx.global(old);
        // An alias has to stay in the comdat of its target, so only a local function hands over its address.
        if data.unnamed_addr == Some(UnnamedAddr::Global) && data.linkage.is_local() && !pinned.contains(old) {
            let align = data.align.max(module.cx.global(kept).align);
            if module.cx.global(kept).comdat.is_none() {
                module.cx.global_mut(kept).align = align;
                renamed.push((old, kept));
            }
        }
        changed |= make_thunk(module, old, kept);
    }
    replace_globals(module, &renamed);
    changed
}

fn make_thunk(module: &mut Module, id: Global, target: Global) -> bool {
    let (cx, f) = (&module.cx, module.function(id).expect("it has a body"));
    let (data, signature) = (f.global(), cx.signature(f.global().value_type));
    let info = data.as_function().expect("it is a function");
    let is_in_frame = |&set| cx.has_attr(set, AttrKind::InAlloca) || cx.has_attr(set, AttrKind::Preallocated);
    if f.inst_count() <= THUNK_SIZE || signature.variadic || cx.all_param_attrs(info.attrs).iter().any(is_in_frame) {
        return false;
    }
    let mut call = CallInfo::new(data.value_type);
    (call.convention, call.attrs) = (info.convention, cx.with_function_attrs(info.attrs, Default::default()));
    let attachments = cx.with_attachment(data.attachments, Symbol::DBG, None);
    let (gives_value, old) = (signature.result != Type::VOID, f.blocks().collect::<Vec<_>>());
    let mut ed = module.edit(id).expect("it has a body");
    let (entry, args) = (ed.add_block(), ed.params().collect::<Vec<_>>());
    let result = ed.at_end(entry).call_with(call, target.into(), &args);
    ed.at_end(entry).ret(gives_value.then_some(result.into()));
    ed.delete_blocks(&old);
    ed.clear_debug_records();
    module.cx.global_mut(id).attachments = attachments;
    true
}
