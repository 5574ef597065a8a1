//! Marks the calls that cannot see the caller's frame as `tail`, and turns tail recursion into a loop.
//!
//! A recursive call also counts if its result only goes into one associative operation, as in `n * fact(n - 1)`. The
//! loop then carries an accumulator. Linear in the size of the function.

use cranelift_entity::SecondaryMap;
use llathe_ir::{AttrKind, BinOp, Block, CallInfo, Editor, Function, Inst, Intrinsic, Op, TailKind, Use, Value};
use rustc_hash::FxHashSet;

use crate::utils::branches::delete_unreachable_blocks;
use crate::{PassContext, RemarkKind};

/// How many instructions may stand between a call and the return.
const MAX_DISTANCE: usize = 32;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let (f, cx) = (ed.view(), ed.cx);
    let disabled = cx.string_attr(cx.function_attrs(cx.global_attrs(f.id)), cx.symbol("disable-tail-calls"));
    let returns_twice = |inst| f.call(inst).is_some_and(|call| call.has_attr(AttrKind::ReturnsTwice));
    if disabled.is_some_and(|value| cx.bytes(value) == b"true") || f.insts().any(returns_twice) {
        return;
    }
    let calls = calls_blind_to_frame(f);
    let mut sites: Vec<Site> = calls.iter().filter_map(|&call| recursion_at(f, call)).collect();
    if !sites.is_empty() && !can_loop(f) {
        sites.clear();
    }
    let operator = sites.iter().find_map(|site| Some(site.accumulation?.0));
    sites.retain(|site| site.accumulation.is_none_or(|it| Some(it.0) == operator));
    for call in calls {
        if let Some(info) = ed.call(call).map(|call| call.info).filter(|info| info.tail.is_none()) {
            let mut info: CallInfo = info.clone();
            info.tail = Some(TailKind::Tail);
            ed.set_op(call, Op::Call(cx.intern_call_info(info)));
            context.count("marked", 1);
        }
    }
    if !sites.is_empty() {
        context.count("eliminated", sites.len());
        for site in &sites {
            context.remark(RemarkKind::Passed, "tailcall-recursion", ed.view(), site.call, || {
                "tail recursion turned into a loop".into()
            });
        }
        make_loop(ed, &sites, operator);
        delete_unreachable_blocks(ed, context);
    }
}

fn is_in_frame(f: Function<'_>, param: u32) -> bool {
    let kinds = [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];
    kinds.iter().any(|&kind| f.cx.has_attr(f.param_attrs(param), kind))
}

/// The calls that get no pointer into the frame, and cannot run after one has escaped.
fn calls_blind_to_frame(f: Function<'_>) -> Vec<Inst> {
    let allocas = f.insts().filter(|&inst| matches!(f.op(inst), Op::Alloca { .. })).map(Value::from);
    let mut work: Vec<Value> =
        allocas.chain((0..f.param_count() as u32).filter(|&it| is_in_frame(f, it)).map(Value::param)).collect();
    let (mut users, mut escapes) = (FxHashSet::default(), FxHashSet::default());
    while let Some(pointer) = work.pop() {
        for Use { user, index } in f.uses(pointer) {
            let is_new = users.insert(user);
            match (f.op(user), f.call(user)) {
                (Op::Gep(_) | Op::Phi | Op::Select, _) => work.extend(is_new.then_some(Value::from(user))),
                (Op::Load(_) | Op::ICmp(_), _) => {}
                (Op::Store(_), _) if index == 1 => {}
                (_, Some(call))
                    if (1..=call.args.len()).contains(&index) && call.arg_captures(index - 1).is_empty() => {}
                _ => drop(escapes.insert(user)),
            }
        }
    }
    // The list of variadic arguments and the frame's address lead into the frame too.
    let exposes = |inst| escapes.contains(&inst) || f.intrinsic(inst).is_some_and(Intrinsic::depends_on_frame);
    let mut is_exposed = SecondaryMap::<Block, bool>::new();
    let mut blocks: Vec<Block> = f.blocks().filter(|&block| f.block_insts(block).any(exposes)).collect();
    while let Some(block) = blocks.pop() {
        blocks.extend(f.successors(block).filter(|&next| !std::mem::replace(&mut is_exposed[next], true)));
    }
    let is_blind = |&inst: &Inst| {
        let is_ordinary = |call: llathe_ir::Call<'_>| {
            call.info.bundles.is_empty()
                && matches!(call.info.tail, None | Some(TailKind::Tail))
                && !call.intrinsic().is_some_and(|id| id.is_marker() || id == Intrinsic::StackRestore)
        };
        matches!(f.op(inst), Op::Call(_)) && !users.contains(&inst) && f.call(inst).is_some_and(is_ordinary)
    };
    let blocks = f.blocks().filter(|&block| !is_exposed[block]);
    blocks.flat_map(|block| f.block_insts(block).take_while(|&inst| !exposes(inst))).filter(is_blind).collect()
}

/// Whether one frame can serve every level of the recursion, and the calls are sure to reach this definition.
fn can_loop(f: Function<'_>) -> bool {
    let is_fixed = |inst| match f.op(inst) {
        Op::Alloca { .. } => f.is_static_alloca(inst),
        _ => !f.call(inst).is_some_and(|call| call.is_must_tail() || call.has_attr(AttrKind::Convergent)),
    };
    !f.cx.signature(f.global().value_type).variadic
        && !f.global().is_interposable()
        && !(0..f.param_count() as u32).any(|param| is_in_frame(f, param))
        && f.insts().all(is_fixed)
}

/// A recursive call after which the function does nothing but return.
struct Site {
    call: Inst,
    /// The operation that combines its result before that, and the other operand.
    accumulation: Option<(BinOp, Inst)>,
}

fn recursion_at(f: Function<'_>, call: Inst) -> Option<Site> {
    let convention = f.global().as_function()?.convention;
    f.call(call).filter(|it| it.function() == Some(f.id) && it.info.convention == convention)?;
    let (mut result, mut accumulation) = (Value::from(call), None);
    let (home, mut inst) = (f.block_of(call), call);
    for _ in 0..MAX_DISTANCE {
        inst = f.next_inst(inst)?;
        if f.op(inst) == Op::Br && f.block_of(inst) == home {
            let exit = f.block_operand(inst, 0);
            result = f.phis(exit).find(|&phi| f.incoming_from(phi, home) == Some(result)).map_or(result, Value::from);
            inst = f.first_non_phi(exit);
        }
        match (f.op(inst), f.operands(inst)) {
            (Op::Ret, returned) => {
                return returned.iter().all(|&value| value == result).then_some(Site { call, accumulation });
            }
            (Op::Binary(op), operands) if operands.contains(&call.into()) => {
                let is_associative = op.is_commutative() && !op.is_float();
                if !is_associative || !f.has_one_use(call) || !f.has_one_use(inst) || f.block_of(inst) != home {
                    return None;
                }
                (result, accumulation) = (inst.into(), Some((op, inst)));
            }
            (_, operands) if f.effects(inst).can_speculate() && !operands.contains(&result) => {}
            _ if f.intrinsic(inst) == Some(Intrinsic::LifetimeEnd) => {}
            _ => return None,
        }
    }
    None
}

fn make_loop(ed: &mut Editor<'_>, sites: &[Site], operator: Option<BinOp>) {
    let (cx, entry) = (ed.cx, ed.entry());
    let allocas = super::mem2reg::static_allocas(ed.view());
    let header = ed.split_block(ed.first_non_phi(entry));
    ed.set_name(header, b"tailrecurse");
    allocas.into_iter().for_each(|alloca| ed.move_before(ed.terminator(entry), alloca));
    let mut params = Vec::new();
    for param in ed.params() {
        let phi = ed.add_phi(header, ed.type_of(param));
        ed.replace_all_uses(param, phi);
        ed.add_incoming(phi, param, entry);
        ed.inherit_name(phi, param);
        params.push(phi);
    }
    let accumulator = operator.map(|op| {
        let ty = cx.signature(ed.global().value_type).result;
        let phi = ed.add_phi(header, ty);
        ed.add_incoming(phi, cx.int(ty, if op == BinOp::And { -1 } else { (op == BinOp::Mul).into() }), entry);
        (op, phi)
    });
    for &Site { call, accumulation } in sites {
        let block = ed.block_of(call);
        for (index, &phi) in params.iter().enumerate() {
            ed.add_incoming(phi, ed.operand(call, index + 1), block);
        }
        if let Some((_, phi)) = accumulator {
            // The operation now combines what has been gathered with its other operand. Its flags held for one order.
            ed.replace_all_uses(call, phi);
            accumulation.iter().for_each(|it| ed.set_flags(it.1, Default::default()));
            ed.add_incoming(phi, accumulation.map_or(phi, |it| it.1).into(), block);
        }
        ed.cut_block_at(ed.terminator(block));
        ed.rewrite(ed.terminator(block), Op::Br, &[header.into()]);
        if !ed.is_unused(call) {
            ed.replace_all_uses(call, cx.poison(ed.result_type(call)));
        }
        ed.erase(call);
    }
    if let Some((op, phi)) = accumulator {
        for end in
            ed.blocks().map(|block| ed.terminator(block)).filter(|&end| ed.op(end) == Op::Ret).collect::<Vec<_>>()
        {
            let value = ed.operand(end, 0);
            let total = ed.before(end).binary(op, phi.into(), value);
            ed.set_operand(end, 0, total);
        }
    }
    super::simplifycfg::blocks::fold_trivial_phis(ed, header);
}
