//! `loop-idiom`: replaces stores that fill or copy an array, one element in each iteration, by `memset`, `memcpy` or
//! `memmove` before the loop.

use llathe_ir::{Editor, Function, Inst, Intrinsic, Type, Value};

use super::memory::{LoopMemory, plain_access};
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::Stream;
use crate::analysis::evolution::{Evolution, Expr, Recurrence};
use crate::utils::bulk::repeated_byte;
use crate::utils::bytes::has_plain_bytes;
use crate::{PassContext, RemarkKind};

/// Up to this many bytes, the stores themselves are faster than an engine's bulk operation.
const FEW_BYTES: u64 = 16;

enum Source {
    Byte(Value),
    Array(Stream, Intrinsic),
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let is_simple = target.is_innermost() && target.sole_exit().is_some_and(|exit| exit.0 == target.latch);
        let Some(memory) = is_simple.then(|| LoopMemory::of(ed.view(), target)).flatten().filter(|it| !it.may_stop)
        else {
            return;
        };
        let (evolution, aliases) = (&mut Evolution::new(target), &mut context.aliases());
        for &store in &memory.writers {
            let Some((stream, source)) = recognize(ed.view(), evolution, &memory, aliases, store) else { continue };
            let Some(count) = evolution.back_edge_count(ed.view()) else { return };
            let id = if let Source::Array(_, id) = source { id } else { Intrinsic::MemSet };
            if evolution.at_most(ed.view(), &count) >= FEW_BYTES / stream.access.size
                && context.library().may_add(ed.view(), id)
            {
                replace(ed, evolution, &stream, source, &count);
                context.remark(RemarkKind::Passed, "Replaced", ed.view(), store, || {
                    format!("replaced the stores of a loop by `{id}`")
                });
                context.count(&id.to_string(), 1);
                ed.erase(store);
            }
        }
    });
}

fn recognize(
    f: Function<'_>,
    evolution: &mut Evolution<'_>,
    memory: &LoopMemory,
    aliases: &mut Aliases,
    store: Inst,
) -> Option<(Stream, Source)> {
    let target = evolution.target;
    let mut consecutive = |inst| {
        let stream = Stream::of(
            f,
            evolution,
            plain_access(f, inst).filter(|it| has_plain_bytes(f.cx, it.ty) || it.ty.is_ptr())?,
        );
        let is_regular = target.contains(f.block_of(inst)) && target.runs_every_iteration(f.block_of(inst));
        (is_regular && stream.access.size > 0 && stream.stride()?.unsigned_abs() == stream.access.size)
            .then_some(stream)
    };
    let (stream, value) = (consecutive(store)?, f.operand(store, 0));
    let mut is_shared = |stream: &Stream, others: &[Inst], own: &[Inst]| {
        let location = memory.object(f, stream.access.inst, stream.access.pointer);
        let mut others = others.iter().filter(|&&other| f.is_placed(other) && !own.contains(&other));
        others.any(|&other| aliases.may_access(f, other, &location, llathe_ir::ModRef::all()))
    };
    let source = if target.is_invariant(f, value) {
        Source::Byte(if f.type_of(value) == Type::I8 { value } else { repeated_byte(f, value)? })
    } else {
        let from = consecutive(value.as_inst()?).filter(|from| from.stride() == stream.stride())?;
        if is_shared(&from, &memory.writers, &[store]) {
            return None;
        } else if !is_shared(&from, &[store], &[]) {
            Source::Array(from, Intrinsic::MemCpy)
        } else {
            // Each element has to be read before it is overwritten, and nothing else may need what was read.
            let ahead = stream.address.as_ref()?.distance_to(from.address.as_ref()?)?;
            (ahead.signum() == stream.stride()?.signum() && f.has_one_use(value))
                .then_some(Source::Array(from, Intrinsic::MemMove))?
        }
    };
    let own = [store, if matches!(source, Source::Array(..)) { value.as_inst()? } else { store }];
    (!is_shared(&stream, &memory.writers, &own) && !is_shared(&stream, &memory.readers, &own))
        .then_some((stream, source))
}

fn replace(ed: &mut Editor<'_>, evolution: &mut Evolution<'_>, stream: &Stream, source: Source, count: &Expr) {
    let mut lowest = |ed: &mut Editor<'_>, stream: &Stream| {
        let address: &Recurrence = stream.address.as_ref().expect("it has a stride");
        if stream.stride() < Some(0) {
            evolution.expand_at(ed, address, count)
        } else {
            evolution.expand_start(ed, address)
        }
    };
    let to = lowest(ed, stream);
    let (id, from, aligns) = match source {
        Source::Byte(byte) => (Intrinsic::MemSet, byte, vec![stream.access.align]),
        Source::Array(from, id) => (id, lowest(ed, &from), vec![stream.access.align, from.access.align]),
    };
    let width = stream.address.as_ref().map_or(count.width, |address| address.start.width);
    let len = evolution.atoms.resize(count, width, false).offset(1).scaled(stream.access.size as i64);
    let (len, point) = (evolution.expand(ed, &len), evolution.target.entry_point(ed.view()));
    ed.before(point).like(stream.access.inst).bulk_memory(id, to, from, len, &aligns);
}
