//! `loop-idiom`: replaces stores that fill or copy an array, one element in each iteration, by `memset`, `memcpy` or
//! `memmove` before the loop.

use llathe_ir::{Editor, Function, Inst, Intrinsic, Type, Value};

use super::memory::{LoopMemory, plain_access};
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{AddRec, Expr, ScalarEvolution};
use crate::utils::bytes::has_plain_bytes;
use crate::utils::mem_intrinsics::repeated_byte;
use crate::{PassContext, RemarkKind};

/// Up to this many bytes, the stores themselves are faster than an engine's bulk operation.
const FEW_BYTES: u64 = 16;

enum Source {
    Byte(Value),
    Array(MemRef, Intrinsic),
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let is_simple = target.is_innermost() && target.single_exit_edge().is_some_and(|exit| exit.0 == target.latch);
        let Some(memory) = is_simple.then(|| LoopMemory::of(ed.view(), target)).flatten().filter(|it| !it.may_stop)
        else {
            return;
        };
        let (scev, aliases) = (&mut ScalarEvolution::new(target), &mut context.aliases());
        for &store in &memory.writers {
            let Some((mem_ref, source)) = recognize(ed.view(), scev, &memory, aliases, store) else { continue };
            let Some(count) = scev.backedge_taken_count(ed.view()) else { return };
            let id = if let Source::Array(_, id) = source { id } else { Intrinsic::MemSet };
            if scev.at_most(ed.view(), &count) >= FEW_BYTES / mem_ref.access.size
                && context.library().may_add(ed.view(), id)
            {
                replace(ed, scev, &mem_ref, source, &count);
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
    scev: &mut ScalarEvolution<'_>,
    memory: &LoopMemory,
    aliases: &mut Aliases,
    store: Inst,
) -> Option<(MemRef, Source)> {
    let target = scev.target;
    let mut consecutive = |inst| {
        let mem_ref =
            MemRef::of(f, scev, plain_access(f, inst).filter(|it| has_plain_bytes(f.cx, it.ty) || it.ty.is_ptr())?);
        let is_regular = target.contains(f.block_of(inst)) && target.runs_every_iteration(f.block_of(inst));
        (is_regular && mem_ref.access.size > 0 && mem_ref.stride()?.unsigned_abs() == mem_ref.access.size)
            .then_some(mem_ref)
    };
    let (mem_ref, value) = (consecutive(store)?, f.operand(store, 0));
    let mut is_shared = |mem_ref: &MemRef, others: &[Inst], own: &[Inst]| {
        let location = memory.object(f, mem_ref.access.inst, mem_ref.access.pointer);
        let mut others = others.iter().filter(|&&other| f.is_placed(other) && !own.contains(&other));
        others.any(|&other| aliases.may_access(f, other, &location, llathe_ir::ModRef::all()))
    };
    let source = if target.is_invariant(f, value) {
        Source::Byte(if f.type_of(value) == Type::I8 { value } else { repeated_byte(f, value)? })
    } else {
        let from = consecutive(value.as_inst()?).filter(|from| from.stride() == mem_ref.stride())?;
        if is_shared(&from, &memory.writers, &[store]) {
            return None;
        } else if !is_shared(&from, &[store], &[]) {
            Source::Array(from, Intrinsic::MemCpy)
        } else {
            // Each element has to be read before it is overwritten, and nothing else may need what was read.
            let ahead = mem_ref.address.as_ref()?.distance_to(from.address.as_ref()?)?;
            (ahead.signum() == mem_ref.stride()?.signum() && f.has_one_use(value))
                .then_some(Source::Array(from, Intrinsic::MemMove))?
        }
    };
    let own = [store, if matches!(source, Source::Array(..)) { value.as_inst()? } else { store }];
    (!is_shared(&mem_ref, &memory.writers, &own) && !is_shared(&mem_ref, &memory.readers, &own))
        .then_some((mem_ref, source))
}

fn replace(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, mem_ref: &MemRef, source: Source, count: &Expr) {
    let mut lowest = |ed: &mut Editor<'_>, mem_ref: &MemRef| {
        let address: &AddRec = mem_ref.address.as_ref().expect("it has a stride");
        if mem_ref.stride() < Some(0) { scev.expand_at(ed, address, count) } else { scev.expand_start(ed, address) }
    };
    let to = lowest(ed, mem_ref);
    let (id, from, aligns) = match source {
        Source::Byte(byte) => (Intrinsic::MemSet, byte, vec![mem_ref.access.align]),
        Source::Array(from, id) => (id, lowest(ed, &from), vec![mem_ref.access.align, from.access.align]),
    };
    let width = mem_ref.address.as_ref().map_or(count.width, |address| address.start.width);
    let len = scev.atoms.resize(count, width, false).offset(1).scaled(mem_ref.access.size as i64);
    let (len, point) = (scev.expand(ed, &len), scev.target.entry_point(ed.view()));
    ed.before(point).like(mem_ref.access.inst).bulk_memory(id, to, from, len, &aligns);
}
