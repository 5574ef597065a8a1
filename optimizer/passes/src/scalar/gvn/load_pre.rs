//! Load PRE: replaces a load after a join with a phi of the values that its bytes have on each incoming edge.
//!
//! If just one edge lacks the value, the load moves there. That runs it no more often than before, and takes a load
//! that a loop never writes out of the loop's header.

use llathe_ir::{Block, Editor, Effects, Flags, Function, Inst, Op, Type, Value};
use smallvec::SmallVec;

use super::loads::{AccessKey, Lookup, Memory, Source, access_key};
use crate::analysis::address::strip_constant_offsets;
use crate::analysis::alias::{Location, is_scope_list};

const MAX_EDGES: usize = 12;
/// How far into its block a load may stand and still be moved out.
const MAX_DISTANCE: usize = 48;

/// The phi that replaces `load`, whose bytes are unchanged since the start of `join`.
pub(super) fn merge(
    ed: &mut Editor<'_>,
    memory: &mut Memory<'_>,
    load: Inst,
    join: Block,
    may_move: bool,
) -> Option<Value> {
    let sources = sources_on_edges(ed.view(), memory, load, join, may_move)?;
    let phi = ed.add_phi(join, ed.result_type(load));
    for (pred, key, source) in sources {
        let point = ed.terminator(pred);
        let value = match (ed.incoming_from(phi, pred), source) {
            (Some(value), _) => value,
            (None, Some(source)) => source.materialize(ed, load, point),
            (None, None) => reload(ed, load, key, point),
        };
        ed.add_incoming(phi, value, pred);
    }
    ed.inherit_name(phi, load);
    Some(phi.into())
}

type Edges = SmallVec<[(Block, AccessKey, Option<Source>); 4]>;

fn sources_on_edges(
    f: Function<'_>,
    memory: &mut Memory<'_>,
    load: Inst,
    join: Block,
    may_move: bool,
) -> Option<Edges> {
    let preds = memory.cfg.predecessors(join);
    if preds.len() > MAX_EDGES || f.predecessors(join).take(MAX_EDGES + 1).count() != preds.len() {
        return None;
    }
    let (base, offset, size) = access_key(f, load)?;
    let base_phi = base.as_inst().filter(|&inst| f.op(inst) == Op::Phi && f.block_of(inst) == join);
    let is_above = base
        .as_inst()
        .is_none_or(|inst| f.block_of(inst) != join && memory.tree.value_dominates(f, base, f.first_non_phi(join)));
    // Outside a loop, only another access of the same bytes can have left their value.
    let may_gain = memory.cfg.is_cycle_head(join) || memory.has_other_access((base, offset, size), load);
    if base_phi.is_none() && !(is_above && may_gain) {
        return None;
    }
    let mut edges = Edges::new();
    let mut can_reload = may_move && f.block_of(load) == join;
    for &pred in preds {
        let (base, step) = match base_phi {
            Some(phi) => strip_constant_offsets(f, f.incoming_from(phi, pred)?),
            None => (base, 0),
        };
        let key = (base, i64::from(i32::try_from(offset + step).ok()?), size);
        let mut location = Location::at(f, base, Some(size), f.attachments(load));
        location.address.offset.constant += key.1;
        let location = location.unscoped(f).unwrap_or(location);
        let end = f.op(f.terminator(pred));
        let source = match memory.look_up(f, key, &location, f.result_type(load), pred, memory.mssa.at_end(pred)) {
            _ if !end.is_plain_branch() => return None,
            Lookup::Found(source) => Some(source),
            // On a backedge, a new load would only trade places with the old one.
            _ if can_reload && end == Op::Br && !memory.cfg.is_retreating(pred, join) && always_runs(f, load) => None,
            _ => return None,
        };
        can_reload &= source.is_some();
        edges.push((pred, key, source));
    }
    (edges.len() > 1).then_some(edges)
}

/// Whether entering the block of `load` means reaching it.
fn always_runs(f: Function<'_>, load: Inst) -> bool {
    let mut before = f.block_insts(f.block_of(load)).take(MAX_DISTANCE);
    before.find(|&inst| inst == load || f.effects(inst).contains(Effects::MAY_NOT_CONTINUE)) == Some(load)
}

fn reload(ed: &mut Editor<'_>, load: Inst, (base, offset, _): AccessKey, point: Inst) -> Value {
    let (cx, original) = (ed.cx, ed.operand(load, 0));
    let address = if offset == 0 {
        base
    } else {
        // The load proves that the address is in bounds, so a direct step to it keeps its promises.
        let direct = original.as_inst().filter(|_| ed.match_gep(original).is_some_and(|found| found.0 == base));
        let (flags, index) =
            (direct.map_or(Flags::empty(), |gep| ed.flags(gep)), cx.int(cx.index_type(ed.type_of(base)), offset));
        ed.before(point).like(load).gep(flags, Type::I8, base, &[index])
    };
    let copy = ed.duplicate(load);
    ed.set_operand(copy, 0, address);
    // Scopes may be declared between the two places.
    ed.set_attachments(
        copy,
        cx.map_attachments(ed.attachments(load), |kind, node| (!is_scope_list(kind)).then_some(node)),
    );
    ed.insert_before(point, copy);
    copy.into()
}
