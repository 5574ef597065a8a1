//! The code extractor: turns a region into a function and a call of it.
//!
//! Values from outside become parameters, and values for outside come back through stack slots. If the region has
//! several exits, the result says which was taken. Lines of debug information move along; variables do not.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{
    Block, Body, Editor, Function, Global, GlobalKind, Inst, Intrinsic, Md, Module, Op, Symbol, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes;
use super::region::Region;
use crate::module::edits::add_global;
use crate::module::strip::without_debug_info;

/// What passes between a region and the rest of its function.
struct Interface {
    inputs: Vec<Value>,
    outputs: Vec<Inst>,
    exits: Vec<Block>,
    result: Type,
}

/// Gives the new function, which is named after the old one and `suffix`.
pub(super) fn extract(module: &mut Module, id: Global, mut region: Region, suffix: &str) -> Global {
    let mut ed = module.edit(id).expect("it has a body");
    drop_lifetimes(&mut ed, &region);
    let entrance = region.add_entrance(&mut ed);
    let exits = region.add_exits(&mut ed);
    let interface = Interface::new(ed.view(), &region, exits);
    let slot = Type::pointer(ed.cx.data_layout().alloca_space);
    let inputs = interface.inputs.iter().map(|&input| ed.type_of(input));
    let params: Vec<Type> = inputs.chain(interface.outputs.iter().map(|_| slot)).collect();
    let name = [ed.cx.bytes(ed.global().name()), b".", suffix.as_bytes()].concat();
    let ty = ed.cx.function_type(interface.result, &params, false);

    let new = add_global(&mut module.cx, &name, ty, GlobalKind::Function(Default::default()));
    let subprogram = attributes::inherit(&mut module.cx, id, new);
    let (f, mut body) = (module.function(id).expect("it has a body"), Box::new(Body::new(&params)));
    copy(f, &mut Editor::new(f.cx, new, &mut *body), &region, entrance, &interface, subprogram);
    module.set_body(new, body);
    call_instead(&mut module.edit(id).expect("it has a body"), new, &region, entrance, &interface);
    new
}

/// A lifetime marker has to name an alloca of its own function. Without any, an alloca is always live.
fn drop_lifetimes(ed: &mut Editor<'_>, region: &Region) {
    let is_marker = |ed: &Editor<'_>, inst| ed.intrinsic(inst).is_some_and(Intrinsic::is_lifetime_marker);
    let insts = region.blocks.iter().flat_map(|&block| ed.block_insts(block));
    for marker in insts.filter(|&inst| is_marker(ed, inst)).collect::<Vec<_>>() {
        if ed.is_placed(marker) {
            let all: Vec<Inst> = ed.operand_insts(marker).flat_map(|slot| ed.users(slot)).collect();
            all.into_iter()
                .filter(|&inst| is_marker(ed, inst))
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| ed.erase(it));
        }
    }
}

impl Interface {
    fn new(f: Function<'_>, region: &Region, exits: Vec<Block>) -> Self {
        let is_inside = |inst| region.contains(f.block_of(inst));
        let (mut inputs, mut outputs, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for inst in region.blocks.iter().flat_map(|&block| f.block_insts(block)) {
            let is_input =
                |value: &Value| value.as_param().is_some() || value.as_inst().is_some_and(|it| !is_inside(it));
            inputs.extend(f.operands(inst).iter().copied().filter(|value| is_input(value) && seen.insert(*value)));
            outputs.extend((!f.users(inst).all(is_inside)).then_some(inst));
        }
        let result = if exits.len() > 1 { Type::I32 } else { Type::VOID };
        Self { inputs, outputs, exits, result }
    }
}

fn copy(
    f: Function<'_>,
    ed: &mut Editor<'_>,
    region: &Region,
    entrance: Block,
    interface: &Interface,
    subprogram: Option<Md>,
) {
    let cx = f.cx;
    let mut map: FxHashMap<Value, Value> = interface.inputs.iter().copied().zip(ed.params()).collect();
    let (mut copies, mut loops) = (Vec::new(), FxHashMap::default());
    let start = ed.add_block();
    map.insert(entrance.into(), start.into());
    for &block in &region.blocks {
        let target = ed.add_block();
        map.insert(block.into(), target.into());
        let exit = interface.exits.iter().position(|&exit| exit == block);
        for inst in f.block_insts(block) {
            let copy = match exit.filter(|_| f.op(inst) == Op::Br) {
                Some(number) => {
                    let result = (interface.result != Type::VOID).then(|| cx.int(interface.result, number as i64));
                    ed.at_end(target).ret(result)
                }
                None => {
                    let copy = ed.create(f.op(inst), f.result_type(inst), &[]);
                    copies.push((inst, copy));
                    ed.append(target, copy);
                    copy
                }
            };
            ed.set_flags(copy, f.flags(inst));
            ed.set_pos(copy, f.pos(inst));
            ed.set_attachments(copy, without_debug_info(cx, f.attachments(inst), &mut loops));
            ed.set_loc(
                copy,
                f.loc(inst).zip(subprogram).and_then(|(loc, scope)| attributes::moved_location(cx, loc, scope)),
            );
            map.insert(inst.into(), copy.into());
        }
    }
    let moved = |value: &Value| if value.is_const() { *value } else { map[value] };
    for (inst, copy) in copies {
        ed.push_operands(copy, &f.operands(inst).iter().map(moved).collect::<Vec<_>>());
        ed.set_name(copy, f.name(inst));
    }
    let named = interface.inputs.iter().copied().chain(region.blocks.iter().map(|&block| block.into()));
    named.for_each(|value| ed.set_name(map[&value], f.name(value)));
    let block = |old: Block| map[&old.into()].as_block().expect("a block maps to a block");
    ed.at_end(start).br(block(region.blocks[0]));
    // A use after the region is reached only through exits that its definition dominates.
    let tree = DomTree::new(&Cfg::new(ed));
    for (&output, slot) in interface.outputs.iter().zip(ed.params().skip(interface.inputs.len())) {
        let (value, align) = (map[&output.into()], cx.abi_align(f.result_type(output)));
        for &exit in &interface.exits {
            let end = ed.terminator(block(exit));
            if tree.value_dominates(ed.view(), value, end) {
                ed.before(end).store(value, slot, align);
            }
        }
    }
}

fn call_instead(ed: &mut Editor<'_>, callee: Global, region: &Region, entrance: Block, interface: &Interface) {
    let (cx, end) = (ed.cx, ed.terminator(entrance));
    let mut args = interface.inputs.clone();
    for &output in &interface.outputs {
        let (ty, first) = (ed.result_type(output), ed.first_non_phi(ed.entry()));
        args.push(ed.before(first).alloca(ty, cx.abi_align(ty)));
    }
    let taken = ed.before(end).call(callee, interface.result, &args);
    if let Some(scope) = cx.attachment(ed.global().attachments, Symbol::DBG).filter(|_| ed.loc(end).is_none()) {
        ed.set_loc(taken.as_inst().expect("a call is an instruction"), Some(attributes::no_line(cx, scope)));
    }
    for (&output, &slot) in interface.outputs.iter().zip(&args[interface.inputs.len()..]) {
        let ty = ed.result_type(output);
        let loaded = ed.before(end).load(ty, slot, cx.abi_align(ty));
        ed.inherit_name(loaded, output);
        ed.replace_all_uses(output, loaded);
    }
    let targets: Vec<Block> = interface.exits.iter().map(|&exit| ed.block_operand(ed.terminator(exit), 0)).collect();
    targets.iter().zip(&interface.exits).for_each(|(&target, &exit)| ed.rename_incoming(target, exit, entrance));
    let mut b = ed.before(end);
    match targets[..] {
        [] => b.unreachable(),
        [only] => b.br(only),
        [first, ..] => b.switch(taken, first, (1..targets.len()).map(|it| (cx.int(Type::I32, it as i64), targets[it]))),
    };
    ed.erase(end);
    ed.delete_blocks(&region.blocks);
}
