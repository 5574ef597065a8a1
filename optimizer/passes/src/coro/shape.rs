//! Finds the intrinsics of one coroutine, checks them, and brings its body to the form that all three functions start
//! from: each `coro.suspend` and `coro.end` is the last thing in its block, and awaiters are called directly.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Align, Block, CastOp, Editor, Function, Inst, Intrinsic, Op, Sort, Type, Value};

use super::frame::Part;
use super::intrinsics::{Coro, Intrinsics, constant_argument, part_call, settle};
use super::{Result, refuse};
use crate::utils::branches::target_for;
use crate::utils::calls::edit_call;

/// How many instructions may lie between a call that resumes another coroutine and the end of this one's turn.
const TRANSFER_REACH: usize = 64;

pub(super) struct Suspension {
    pub suspend: Inst,
    /// Where the coroutine starts to count as suspended.
    pub save: Inst,
    pub is_final: bool,
    /// The block after it. That is either a lone `switch` on the result, or starts with a phi that stands for it.
    pub after: Block,
}

pub(super) struct End {
    pub call: Inst,
    pub unwinds: bool,
}

pub(super) struct Shape {
    pub begin: Inst,
    pub promise: Option<Inst>,
    /// What `coro.id` says that the frame's memory is aligned to.
    pub allocator_align: Option<Align>,
    pub suspensions: Vec<Suspension>,
    pub ends: Vec<End>,
    /// The calls that resume another coroutine as this one suspends.
    pub transfers: Vec<Inst>,
    /// The calls of `coro.size`, `coro.align` and `coro.is_in_ramp`.
    pub queries: Vec<(Inst, Coro)>,
}

impl Shape {
    /// `None` if `coro.begin` is never reached. The function has no unreachable blocks.
    pub(super) fn new(ed: &mut Editor<'_>, intrinsics: &Intrinsics) -> Result<Option<Self>> {
        let calls = intrinsics.calls(ed.view());
        let Some((begin, id)) = check(ed.view(), &calls)? else { return Ok(None) };
        let (promise, allocator_align) = (promise(ed.view(), id)?, Align::new(constant_argument(ed.view(), id, 0)?));
        let (suspensions, ends, transfers, queries) = Default::default();
        let mut shape = Self { begin, promise, allocator_align, suspensions, ends, transfers, queries };
        // From the end, so that no instruction moves to a new block twice.
        for &(call, kind) in calls.iter().rev() {
            match kind {
                Coro::Frame => ed.replace(call, begin),
                Coro::Free => ed.replace(call, ed.operand(call, 2)),
                Coro::AwaitSuspend => call_awaiter(ed, call, ed.result_type(call)),
                Coro::AwaitSuspendHandle => shape.transfers.push(transfer(ed, call)),
                Coro::Suspend => shape.suspensions.push(suspension(ed, intrinsics, call)?),
                Coro::End => {
                    shape.ends.push(End { call, unwinds: constant_argument(ed.view(), call, 1)? != 0 });
                    split_after(ed, call);
                }
                Coro::Size | Coro::Align | Coro::IsInRamp => shape.queries.push((call, kind)),
                _ => {}
            }
        }
        shape.suspensions.reverse();
        let direct = shape.suspensions.iter().filter_map(|it| direct_transfer(ed.view(), intrinsics, it));
        shape.transfers.extend(direct);
        shape.transfers.sort_on(|&call| call);
        shape.transfers.dedup();
        for (call, kind) in calls {
            match kind {
                Coro::Id => ed.replace(call, ed.cx.zero(Type::TOKEN)),
                Coro::Alloc => ed.replace(call, Value::TRUE),
                Coro::Save if ed.is_unused(call) => ed.erase(call),
                _ => {}
            }
        }
        Ok(Some(shape))
    }

    /// Lowers what gives one answer in the ramp and another in the other functions.
    pub(super) fn settle_queries(&self, ed: &mut Editor<'_>, is_ramp: bool) {
        let answer = |is_so| if is_so { Value::TRUE } else { Value::FALSE };
        for &(call, _) in self.queries.iter().filter(|query| query.1 == Coro::IsInRamp) {
            settle(ed, call, answer(is_ramp));
        }
        for suspension in &self.suspensions {
            settle(ed, suspension.suspend, ed.cx.int(ed.result_type(suspension.suspend), -1));
        }
        for end in &self.ends {
            settle(ed, end.call, answer(!is_ramp));
        }
    }
}

/// Gives `coro.begin` and `coro.id`.
fn check(f: Function<'_>, calls: &[(Inst, Coro)]) -> Result<Option<(Inst, Inst)>> {
    let of_kind = |kind| calls.iter().filter(move |call| call.1 == kind).map(|call| call.0);
    if let Some(call) = of_kind(Coro::Other).next() {
        let name = f.operand(call, 0).as_global().map_or("llvm.coro.is_in_ramp".into(), |id| f.cx.global_name(id));
        let reason = match ["retcon", "async", "custom"].into_iter().find(|abi| name.contains(abi)) {
            Some(abi) => format!("`{name}` belongs to the {abi} ABI, and llathe has only the switched-resume ABI"),
            None => format!("llathe does not know `{name}`, or not as it is called here"),
        };
        return refuse(f, call, reason);
    }
    let Some(begin) = of_kind(Coro::Begin).next() else {
        return of_kind(Coro::Suspend).next().map_or(Ok(None), |call| refuse(f, call, "there is no `coro.begin`"));
    };
    if let Some(second) = of_kind(Coro::Begin).nth(1) {
        return refuse(f, second, "there is more than one `coro.begin`");
    }
    let Some(id) = of_kind(Coro::Id).find(|&id| f.operand(begin, 1) == id.into()) else {
        return refuse(f, begin, "the token of `coro.begin` has to come from `coro.id`");
    };
    if !f.labels().is_empty() {
        return refuse(f, begin, "the address of one of its blocks is taken");
    }
    let tree = DomTree::new(&Cfg::new(&f));
    let mut needing_frame = [Coro::Save, Coro::Suspend, Coro::Frame].into_iter().flat_map(of_kind);
    match needing_frame.find(|&call| !tree.value_dominates(f, begin.into(), call)) {
        Some(call) => refuse(f, call, "this may run before `coro.begin`"),
        None => Ok(Some((begin, id))),
    }
}

fn promise(f: Function<'_>, id: Inst) -> Result<Option<Inst>> {
    let uncast = std::iter::successors(Some(f.operand(id, 2)), |&value| f.match_cast(value, CastOp::BitCast));
    match uncast.last().filter(|&value| !f.cx.is_zero(value)).map(Value::as_inst) {
        None => Ok(None),
        Some(Some(alloca)) if f.alloca_size(alloca).is_some() => Ok(Some(alloca)),
        _ => refuse(f, id, "the promise has to be an `alloca` of a fixed size"),
    }
}

fn split_after(ed: &mut Editor<'_>, call: Inst) -> Block {
    ed.split_block(ed.next_inst(call).expect("a call does not end a block"))
}

fn suspension(ed: &mut Editor<'_>, intrinsics: &Intrinsics, suspend: Inst) -> Result<Suspension> {
    let is_final = constant_argument(ed.view(), suspend, 1)? != 0;
    let save = match ed.operand(suspend, 1).as_inst() {
        None => suspend,
        Some(save) if intrinsics.called_by(ed.view(), save) == Some(Coro::Save) && ed.has_one_use(save) => save,
        _ => return refuse(ed.view(), suspend, "`coro.suspend` needs a `coro.save` of its own, or `none`"),
    };
    let after = split_after(ed, suspend);
    let first = ed.first_non_phi(after);
    if !(ed.op(first) == Op::Switch && ed.has_one_use(suspend) && ed.operand(first, 0) == suspend.into()) {
        let phi = ed.add_phi(after, ed.result_type(suspend));
        ed.replace_all_uses(suspend, phi);
        ed.add_incoming(phi, suspend.into(), ed.block_of(suspend));
    }
    Ok(Suspension { suspend, save, is_final, after })
}

/// Turns `coro.await.suspend(awaiter, handle, wrapper)` into `wrapper(awaiter, handle)`.
fn call_awaiter(ed: &mut Editor<'_>, call: Inst, result: Type) {
    let (cx, old) = (ed.cx, ed.operands(call));
    let operands = [&[old[3], old[1], old[2]], &old[4..]].concat();
    edit_call(ed, call, |info| {
        info.function_type = cx.function_type(result, &[Type::PTR; 2], false);
        let params = [0, 1].map(|index| cx.param_attrs(info.attrs, index));
        info.attrs = cx.attr_list(cx.function_attrs(info.attrs), cx.result_attrs(info.attrs), params);
    });
    ed.rewrite(call, ed.op(call), &operands);
    ed.set_result_type(call, result);
}

/// Calls an awaiter that gives a handle, and gives the call that resumes that.
fn transfer(ed: &mut Editor<'_>, call: Inst) -> Inst {
    call_awaiter(ed, call, Type::PTR);
    let next = ed.next_inst(call).unwrap_or_else(|| {
        let normal = ed.split_edge(call, ed.operands(call).len() - 2);
        ed.terminator(normal)
    });
    let (info, b) = (part_call(ed.cx), &mut ed.before(next));
    let resume = Part::Resume.load(b, call.into());
    b.call_with(info, resume, &[call.into()])
}

/// Up to version 18, clang resumes the next coroutine itself, just before it suspends.
fn direct_transfer(f: Function<'_>, intrinsics: &Intrinsics, suspension: &Suspension) -> Option<Inst> {
    let has_effect = |&inst: &Inst| {
        !matches!(f.op(inst), Op::Br | Op::Phi | Op::Cast(_)) && !f.intrinsic(inst).is_some_and(Intrinsic::is_marker)
    };
    let previous =
        |&inst: &Inst| f.prev_inst(inst).or_else(|| Some(f.terminator(f.single_predecessor(f.block_of(inst))?)));
    let call = std::iter::successors(previous(&suspension.suspend), previous).take(TRANSFER_REACH).find(has_effect)?;
    let (info, wanted) = (f.call(call).filter(|_| matches!(f.op(call), Op::Call(_)))?.info, part_call(f.cx));
    if (info.function_type, info.convention) != (wanted.function_type, wanted.convention) || !info.bundles.is_empty() {
        return None;
    }
    let switch = f.first_inst(suspension.after).filter(|&first| f.op(first) == Op::Switch)?;
    let start = f.first_inst(target_for(f, switch, f.cx.int(f.result_type(suspension.suspend), -1))?);
    let next = |&inst: &Inst| f.next_inst(inst).or_else(|| f.first_inst(f.successors(f.block_of(inst)).next()?));
    let end = std::iter::successors(start, next).take(TRANSFER_REACH).find(has_effect)?;
    (intrinsics.called_by(f, end) == Some(Coro::End) && f.operand(end, 2) == Value::FALSE).then_some(call)
}
