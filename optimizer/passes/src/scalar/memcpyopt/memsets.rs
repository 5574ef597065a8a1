//! Joins stores and fills that put the same byte in neighbouring places into one `memset`.

use llathe_ir::{Align, Block, Editor, Effects, Function, Inst, Intrinsic, Op, Sort, Value};

use crate::analysis::address::strip_constant_offsets;
use crate::analysis::alias::Location;
use crate::analysis::library::Library;
use crate::utils::mem_intrinsics::{self, Pointer};

/// Fewer stores than this are better left alone, unless they are this many bytes together.
const MIN_STORES: usize = 4;
const MIN_BYTES: i64 = 16;

/// A write of `byte` to the bytes from `start` to `end`, counted from `base`.
#[derive(Clone, Copy)]
struct Fill {
    inst: Inst,
    base: Value,
    byte: Value,
    start: i64,
    end: i64,
}

impl Fill {
    fn of(f: Function<'_>, inst: Inst) -> Option<Self> {
        let byte =
            mem_intrinsics::filled_byte(f, inst).filter(|_| f.intrinsic(inst) != Some(Intrinsic::MemSetInline))?;
        let size = Location::of_access(f, inst).or_else(|| Location::of_destination(f, inst))?.size?;
        let (base, start) = strip_constant_offsets(f, f.operand(inst, 1));
        Some(Self { inst, base, byte, start, end: start + i64::from(i32::try_from(size).ok()?) })
    }
}

/// Counts the `memset`s that it makes.
pub(super) fn merge_stores(ed: &mut Editor<'_>, library: Library<'_>, block: Block) -> usize {
    let (mut group, mut merged) = (Vec::<Fill>::new(), 0);
    let mut cursor = ed.first_inst(block);
    while let Some(inst) = cursor {
        cursor = ed.next_inst(inst);
        if !ed.effects(inst).intersects(Effects::READS | Effects::WRITES | Effects::MAY_NOT_CONTINUE | Effects::CONTROL)
        {
            continue;
        }
        let fill = Fill::of(ed.view(), inst);
        if fill.zip(group.first()).is_none_or(|(fill, first)| (fill.base, fill.byte) != (first.base, first.byte)) {
            merged += merge_group(ed, library, &mut group);
            group.clear();
        }
        group.extend(fill);
    }
    merged
}

/// Nothing else touches memory between the fills of a group, so they may happen in any order.
fn merge_group(ed: &mut Editor<'_>, library: Library<'_>, group: &mut [Fill]) -> usize {
    group.sort_on(|fill| fill.start);
    let (mut rest, mut merged) = (&*group, 0);
    while let Some(first) = rest.first() {
        let mut end = first.start;
        let len = rest.iter().take_while(|fill| (fill.start <= end).then(|| end = end.max(fill.end)).is_some()).count();
        let (run, after) = rest.split_at(len);
        rest = after;
        let has_call = run.iter().any(|fill| ed.intrinsic(fill.inst).is_some());
        let gains = len >= MIN_STORES || len > 1 && (has_call || end - first.start >= MIN_BYTES);
        if gains && library.may_add(ed.view(), Intrinsic::MemSet) {
            merge_run(ed, run, end);
            merged += 1;
        }
    }
    merged
}

fn merge_run(ed: &mut Editor<'_>, run: &[Fill], end: i64) {
    let Fill { inst: first, byte, start, .. } = run[0];
    let last = run
        .iter()
        .map(|fill| fill.inst)
        .fold(first, |last, inst| if ed.comes_before(last, inst) { inst } else { last });
    let mut to = Pointer::of(ed.view(), first, 0);
    if let Op::Store(access) = ed.op(first) {
        to.align = access.align;
    }
    let len = ed.cx.int(ed.cx.index_type(ed.type_of(to.value)), end - start);
    let addresses: Vec<Inst> = run.iter().filter_map(|fill| ed.operand(fill.inst, 1).as_inst()).collect();
    mem_intrinsics::rewrite(ed, last, Intrinsic::MemSet, to, Pointer { value: byte, align: Align::ONE }, len);
    run.iter().filter(|fill| fill.inst != last).for_each(|fill| ed.erase(fill.inst));
    addresses.into_iter().for_each(|address| ed.erase_if_dead(address));
}
