//! Call slot optimization and its kin: rules that do away with a temporary whose whole content is copied elsewhere.

use llathe_ir::{Align, AttrKind, Block, Editor, Effects, Function, Inst, Intrinsic, ModRef, Op, Symbol, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::forward::is_uninitialized;
use crate::analysis::address::strip_constant_offsets;
use crate::analysis::alias::{Aliases, Location, is_scope_list};
use crate::analysis::library::Library;
use crate::analysis::memory_dependence::{nearest, preceding};
use crate::pattern::require;

/// A slot with more uses than this is not shared.
const MAX_USES: usize = 64;
/// How many blocks are searched for a read that a write would spoil.
const MAX_BLOCKS: usize = 128;

/// The fixed stack slot that argument `index` of `copy` is the whole of, and its alignment.
fn whole_slot(f: Function<'_>, copy: Inst, index: usize) -> Option<(Inst, Align)> {
    let slot = f.operand(copy, index + 1).as_inst().filter(|&slot| f.is_static_alloca(slot))?;
    let Op::Alloca { align, swift_error: false, .. } = f.op(slot) else { return None };
    (f.alloca_size(slot)? == f.cx.as_u64(f.operand(copy, 3))?).then_some((slot, align))
}

fn raise_alignment(ed: &mut Editor<'_>, slot: Inst, least: Align) {
    if let Op::Alloca { allocated, align, .. } = ed.op(slot) {
        ed.set_op(slot, Op::alloca(allocated, align.max(least)));
    }
}

/// Drops the metadata that told two objects apart which are now one.
fn drop_alias_tags(ed: &mut Editor<'_>, inst: Inst) {
    let is_kept = |kind| !is_scope_list(kind) && kind != Symbol::TBAA && kind != Symbol::TBAA_STRUCT;
    ed.set_attachments(inst, ed.cx.map_attachments(ed.attachments(inst), |kind, node| is_kept(kind).then_some(node)));
}

/// `call f(tmp); memcpy(p, tmp)` => `call f(p)`, when nothing can tell that `p` is written earlier
pub(super) fn write_in_place(ed: &mut Editor<'_>, aliases: &mut Aliases, _: Library<'_>, copy: Inst) -> Option<()> {
    let f = ed.view();
    let (slot, align) = whole_slot(f, copy, 1)?;
    let is_marker = |user| f.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker);
    let others = || f.uses(slot).filter(|site| site.user != copy && !is_marker(site.user));
    let Use { user: writer, index } = others().next().filter(|_| others().nth(1).is_none())?;
    let call = f.call(writer).filter(|call| (1..=call.args.len()).contains(&index) && !call.is_volatile())?;
    require(f.block_of(writer) == f.block_of(copy) && f.comes_before(writer, copy))?;
    require(call.arg_captures(index - 1).is_empty() && call.arg_access(index - 1).contains(ModRef::WRITE))?;

    let (source, destination) =
        (Location::of_source(f, copy)?.untagged(), Location::of_destination(f, copy)?.untagged());
    require(is_uninitialized(f, &source, nearest(f, aliases, writer, &source, ModRef::WRITE)))?;
    let (mut may_stop, mut start, mut is_near) = (false, None, false);
    for inst in preceding(f, copy) {
        if f.intrinsic(inst) == Some(Intrinsic::LifetimeStart) && f.operand(inst, 1) == destination.address.base {
            require(start.replace(inst).is_none())?;
            continue;
        }
        require(!aliases.may_access(f, inst, &destination, ModRef::all()))?;
        may_stop |= f.effects(inst).contains(Effects::MAY_NOT_CONTINUE);
        is_near = inst == writer;
        if is_near {
            break;
        }
    }
    let (base, offset) = strip_constant_offsets(f, f.operand(copy, 1));
    let offset = u64::try_from(offset).ok().filter(|_| is_near && f.type_of(base) == f.type_of(slot))?;
    let (extent, known) = private_extent(f, base, may_stop)?;
    require(offset.checked_add(source.size?)? <= extent && known.unwrap_or(align).at_offset(offset) >= align)?;
    require(
        base != slot.into()
            && base.as_inst().is_none_or(|it| f.block_of(it) != f.block_of(writer) || f.comes_before(it, writer)),
    )?;

    base.as_inst().into_iter().for_each(|other| raise_alignment(ed, other, align));
    start.into_iter().for_each(|start| ed.move_before(writer, start));
    let address = ed.before(writer).field_address(base, offset);
    ed.set_operand(writer, index, address);
    drop_alias_tags(ed, writer);
    ed.erase(copy);
    Some(())
}

/// How many bytes at `base` can be written without anyone noticing if the function then stops, and their alignment
/// unless that can be raised.
fn private_extent(f: Function<'_>, base: Value, may_stop: bool) -> Option<(u64, Option<Align>)> {
    if let Some(slot) = base.as_inst() {
        require(f.is_static_alloca(slot))?;
        return Some((f.alloca_size(slot)?, None));
    }
    let (cx, attrs) = (f.cx, f.param_attrs(base.as_param()?));
    let has = |kind| cx.has_attr(attrs, kind);
    require(has(AttrKind::NoAlias) && has(AttrKind::Writable) && (!may_stop || has(AttrKind::DeadOnUnwind)))?;
    let returned = || cx.store_size(cx.type_attr(attrs, AttrKind::Sret)?);
    Some((
        cx.int_attr(attrs, AttrKind::Dereferenceable).or_else(returned)?,
        Some(cx.align_attr(attrs).unwrap_or_default()),
    ))
}

/// What each instruction does to a slot whose address goes nowhere. A lifetime marker does neither.
type Accesses = Vec<(Inst, ModRef)>;

fn accesses(f: Function<'_>, slot: Inst) -> Option<Accesses> {
    let (mut found, mut work, mut budget) = (Accesses::new(), vec![slot], MAX_USES);
    while let Some(pointer) = work.pop() {
        for Use { user, index } in f.uses(pointer) {
            budget = budget.checked_sub(1)?;
            match f.op(user) {
                Op::Gep(_) if f.result_type(user).is_ptr() => work.push(user),
                Op::Load(access) if access.is_plain() => found.push((user, ModRef::READ)),
                Op::Store(access) if access.is_plain() && index == 1 => found.push((user, ModRef::WRITE)),
                _ if f.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker) => {
                    found.push((user, ModRef::empty()))
                }
                _ => {
                    let call = f.call(user).filter(|call| (1..=call.args.len()).contains(&index))?;
                    require(call.arg_captures(index - 1).is_empty())?;
                    found.push((
                        user,
                        call.arg_access(index - 1)
                            | if call.intrinsic().is_some() { ModRef::empty() } else { ModRef::READ },
                    ));
                }
            }
        }
    }
    Some(found)
}

/// `memcpy(b, a)` between two slots => one slot, when neither is written while the other's content is still needed
pub(super) fn share_slot(ed: &mut Editor<'_>, _: &mut Aliases, _: Library<'_>, copy: Inst) -> Option<()> {
    let f = ed.view();
    let ((destination, align), (source, _)) = (whole_slot(f, copy, 0)?, whole_slot(f, copy, 1)?);
    require(source != destination && f.type_of(source) == f.type_of(destination))?;
    let (mut of_destination, of_source) = (accesses(f, destination)?, accesses(f, source)?);
    require(of_source.iter().all(|first| first.0 == copy || of_destination.iter().all(|second| second.0 != first.0)))?;
    // Like a marker, the copy ends the need for what the destination held, and it does not change the shared slot.
    of_destination.iter_mut().filter(|access| access.0 == copy).for_each(|access| access.1 = ModRef::empty());
    require(!may_spoil(f, &of_source, &of_destination) && !may_spoil(f, &of_destination, &of_source))?;

    for (inst, _) in of_source.into_iter().chain(of_destination) {
        if ed.intrinsic(inst).is_some_and(Intrinsic::is_lifetime_marker) {
            ed.erase(inst);
        } else {
            drop_alias_tags(ed, inst);
        }
    }
    ed.erase(copy);
    raise_alignment(ed, source, align);
    if ed.comes_before(destination, source) {
        ed.move_before(destination, source);
    }
    ed.replace(destination, source);
    Some(())
}

/// Whether a path leads from one of the writes in `writers` to one of the reads in `readers`, past none of the
/// latter's markers.
fn may_spoil(f: Function<'_>, writers: &Accesses, readers: &Accesses) -> bool {
    let mut by_block = FxHashMap::<Block, Accesses>::default();
    for &access in readers.iter().filter(|access| access.1 != ModRef::WRITE) {
        by_block.entry(f.block_of(access.0)).or_default().push(access);
    }
    let writes = writers.iter().filter(|access| access.1.contains(ModRef::WRITE));
    let mut work: Vec<(Block, Option<Inst>)> = writes.map(|access| (f.block_of(access.0), Some(access.0))).collect();
    let mut entered = FxHashSet::default();
    while let Some((block, after)) = work.pop() {
        let later = by_block
            .get(&block)
            .into_iter()
            .flatten()
            .filter(|it| after.is_none_or(|after| f.comes_before(after, it.0)));
        match later.reduce(|first, other| if f.comes_before(other.0, first.0) { other } else { first }) {
            Some(&(_, access)) if access.is_empty() => {}
            Some(_) => return true,
            None => work.extend(f.successors(block).filter(|&next| entered.insert(next)).map(|next| (next, None))),
        }
        if entered.len() > MAX_BLOCKS {
            return true;
        }
    }
    false
}
