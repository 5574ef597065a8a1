//! `loop-unroll-and-jam`: does several iterations of an outer loop at once, with their inner loops fused into one.
//!
//! The nest has three blocks: one before the inner loop, its body, and one after it. The inner loop has to run equally
//! often each time, and no access may depend on one that it overtakes.

use llathe_ir::{Block, Editor, Flags, Function, Inst, Op, Type, Value};
use smallvec::SmallVec;

use crate::analysis::alias::Aliases;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{AddRec, Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::loops::cloning::{ClonedBlocks, declares_scopes, size_of_copy};
use crate::loops::hints::{self, Done, Hints};
use crate::loops::lcssa::form_lcssa;
use crate::loops::memory::{LoopMemory, plain_access};
use crate::loops::skeleton::LoopSkeleton;
use crate::{PassContext, RemarkKind};

/// The size of the largest nest that a hint is followed for.
const FORCED_SIZE: usize = 120;
const FACTOR: u64 = 4;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, max_size: usize, only_when_forced: bool) {
    crate::loops::each_loop(ed, context, &mut |ed, context, target| {
        let (f, hints) = (ed.view(), Hints::of(ed.view(), target.latch));
        let Some(inner) = target.children().next().and_then(|inner| SimplifiedLoop::new(inner, target.tree)) else {
            return;
        };
        let asked = hints.number("unroll_and_jam.count").map(|count| 1 << count.clamp(1, 16).ilog2());
        let is_forced = asked.is_some() || hints.is_set("unroll_and_jam.enable");
        if hints.is_set("unroll_and_jam.disable")
            || asked == Some(1)
            || (only_when_forced || hints.only_forced()) && !is_forced
        {
            return;
        }
        let (scev, place) = (&mut ScalarEvolution::new(target), f.terminator(target.latch));
        match examine(f, scev, inner, &mut context.aliases(), (!is_forced).then_some(max_size)) {
            Err(why) => context
                .remark(RemarkKind::Missed, "NotJammed", f, place, || format!("the loops were not fused, as {why}")),
            Ok(count) if form_lcssa(ed, target, target.blocks()) => {
                let factor = asked.unwrap_or(FACTOR);
                context.remark(RemarkKind::Passed, "Jammed", ed.view(), place, || {
                    format!("fused the inner loops of {factor} iterations")
                });
                context.count("jammed", 1);
                hints::mark(ed, target.latch, Done::Jammed);
                jam(ed, scev, inner, &count, factor);
            }
            Ok(_) => {}
        }
    });
}

/// An access, with how it moves in the outer loop and the stride in the inner one.
struct Pattern {
    mem_ref: MemRef,
    course: Option<(AddRec, i64)>,
    is_inner: bool,
}

/// The outer loop's count, if the nest can be jammed. One that a hint forces has no `max_size`.
fn examine(
    f: Function<'_>,
    outer: &mut ScalarEvolution<'_>,
    inner: SimplifiedLoop<'_>,
    aliases: &mut Aliases,
    max_size: Option<usize>,
) -> Result<Expr, &'static str> {
    let (target, mut within) = (outer.target, ScalarEvolution::new(inner));
    let is_plain = target.blocks() == [inner.preheader, inner.header, target.latch]
        && inner.latch == inner.header
        && target.latch != inner.latch;
    if !is_plain
        || inner.single_exit_edge() != Some((inner.latch, target.latch))
        || target.single_exit_edge().is_none_or(|exit| exit.0 != target.latch)
    {
        return Err("the nest has branches of its own");
    }
    size_of_copy(f, target.blocks(), max_size.unwrap_or(FORCED_SIZE))
        .filter(|_| !declares_scopes(f, target.blocks()))
        .ok_or("the nest is too large to copy")?;
    let count = outer.backedge_taken_count(f).ok_or("the outer loop's trip count is not known")?;
    let inner_count = within
        .backedge_taken_count(f)
        .filter(|inner_count| outer.lift(f, &within, inner_count).is_some_and(|it| it.step.is_zero()));
    let inner_count = within.at_most(f, &inner_count.ok_or("the inner loop's trip count varies")?);
    let is_ready = |phi| {
        outer.of(f, Value::from(phi)).is_some()
            || f.uses(phi).all(|site| f.use_block(site) == target.latch && f.op(site.user) != Op::Phi)
    };
    if !f.phis(target.header).all(is_ready) {
        return Err("an iteration needs a result of the one before");
    }

    let memory = LoopMemory::of(f, target).filter(|memory| !memory.may_stop).ok_or("the nest has a call")?;
    let pattern = |inst| {
        let (mem_ref, is_inner) =
            (MemRef::of(f, &mut within, plain_access(f, inst)?), f.block_of(inst) == inner.header);
        let course = match &mem_ref.address {
            Some(address) if is_inner => {
                let start = within.first_address(address);
                outer.lift(f, &within, &start).zip(mem_ref.stride())
            }
            _ => outer.as_number(f, mem_ref.access.pointer).map(|course| (course, 0)),
        };
        Some(Pattern { mem_ref, course, is_inner })
    };
    let patterns: Vec<Pattern> =
        memory.accesses().map(pattern).collect::<Option<_>>().ok_or("the nest has a call or a volatile access")?;
    for (a, b) in
        patterns.iter().filter(|it| it.mem_ref.access.is_store).flat_map(|a| patterns.iter().map(move |b| (a, b)))
    {
        if a.mem_ref.may_share_object(f, &b.mem_ref, &memory, aliases) && !keeps_order(a, b, inner_count) {
            return Err("an access may depend on one of an earlier iteration");
        }
    }
    let is_shared = |it: &Pattern| it.is_inner && it.course.as_ref().is_some_and(|course| course.0.step.is_zero());
    if max_size.is_none() || patterns.iter().any(is_shared) {
        Ok(count)
    } else {
        Err("the iterations have no access in common")
    }
}

fn keeps_order(a: &Pattern, b: &Pattern, inner_count: u64) -> bool {
    let Some((course, inner)) = a.course.as_ref().filter(|_| a.course == b.course) else { return false };
    let (size, inner) = (a.mem_ref.access.size.max(b.mem_ref.access.size), inner.unsigned_abs());
    match course.step.as_constant().map(i64::unsigned_abs) {
        // They meet only in the same iteration of the inner loop, where the copies keep their order.
        Some(0) => a.is_inner && b.is_inner && inner >= size,
        Some(outer) => outer >= inner.saturating_mul(inner_count).saturating_add(size),
        None => false,
    }
}

fn jam(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, inner: SimplifiedLoop<'_>, count: &Expr, factor: u64) {
    let (target, skeleton) = (scev.target, LoopSkeleton::new(ed, scev, count, true, factor));
    let (before, body) = (skeleton.body, ed.add_block_after(skeleton.body));
    let after = ed.add_block_after(body);
    let mut copies: Vec<ClonedBlocks> = (0..factor).map(|_| ClonedBlocks::literal()).collect();
    let phis_of = |ed: &Editor<'_>, block| ed.phis(block).collect::<SmallVec<[Inst; 4]>>();

    let mut header_values = Vec::new();
    for old in phis_of(ed, target.header) {
        let (first, next) = target.first_and_next(ed.view(), old);
        let (new, step) = (skeleton.phi(ed, first), scev.of(ed.view(), old.into()).map(|moving| moving.step));
        header_values.push((old, new, next, step.map(|step| scev.expand(ed, &step))));
    }
    for &(old, new, _, step) in &header_values {
        let mut value = Value::from(new);
        for cloned in &mut copies {
            cloned.bind(old, value);
            let mut build = ed.at_end(before);
            value = match step {
                Some(step) if build.ed.type_of(value).is_ptr() => build.gep(Flags::empty(), Type::I8, value, &[step]),
                Some(step) => build.add(value, step),
                None => value,
            };
        }
    }
    copies.iter_mut().for_each(|cloned| append_block(ed, cloned, target.header, before));
    ed.at_end(before).br(body);

    let mut fused = Vec::new();
    for (index, old) in (0..copies.len())
        .flat_map(|index| phis_of(ed, inner.header).into_iter().map(move |old| (index, old)))
        .collect::<Vec<_>>()
    {
        let ((first, next), new) = (inner.first_and_next(ed.view(), old), ed.add_phi(body, ed.result_type(old)));
        ed.add_incoming(new, copies[index].value(first), before);
        copies[index].bind(old, new.into());
        fused.push((index, new, next));
    }
    copies.iter_mut().for_each(|cloned| append_block(ed, cloned, inner.header, body));
    fused.into_iter().for_each(|(index, new, next)| ed.add_incoming(new, copies[index].value(next), body));
    let test = inner.exit_test(ed.view(), inner.latch).expect("the inner loop has been counted");
    let [yes, no] = if test.leaves_on { [after, body] } else { [body, after] };
    ed.at_end(body).like(test.branch).cond_br(copies[0].value(test.condition), yes, no);

    for index in 0..copies.len() {
        for &(old, _, next, _) in header_values.iter().filter(|it| index > 0 && it.3.is_none()) {
            let handed = copies[index - 1].value(next);
            copies[index].bind(old, handed);
        }
        for phi in phis_of(ed, target.latch) {
            let value = copies[index].value(ed.operand(phi, 0));
            copies[index].bind(phi, value);
        }
        append_block(ed, &mut copies[index], target.latch, after);
    }
    let last = &copies[copies.len() - 1];
    header_values.iter().for_each(|&(_, new, next, _)| ed.add_incoming(new, last.value(next), after));
    let resumed: Vec<_> = header_values.iter().map(|&(old, _, next, _)| (old, last.value(next))).collect();
    let results: Vec<_> = skeleton.results(ed).into_iter().map(|(phi, value)| (phi, last.value(value))).collect();
    let goes_on = skeleton.add_induction(ed, after);
    skeleton.finish(ed, (after, goes_on), None, &resumed, &results);
}

/// Copies a block without its phis and its terminator.
fn append_block(ed: &mut Editor<'_>, cloned: &mut ClonedBlocks, from: Block, to: Block) {
    let insts: Vec<Inst> =
        ed.block_insts(from).filter(|&inst| ed.op(inst) != Op::Phi && !ed.op(inst).is_terminator()).collect();
    insts.into_iter().for_each(|inst| cloned.append(ed, to, inst, true));
}
