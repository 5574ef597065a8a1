//! Rules that look at what the source of a copy holds.

use llathe_ir::{Align, Attachments, AttrKind, Editor, Function, Inst, Intrinsic, ModRef, Op, Value};

use crate::analysis::alias::{Aliases, Location, is_scope_list};
use crate::analysis::library::Library;
use crate::analysis::memory_dependence::{Dependency, is_undisturbed, nearest};
use crate::pattern::require;
use crate::utils::mem_intrinsics::{self, Pointer};

/// A copy from a constant whose bytes are all the same => a fill
pub(super) fn copy_of_constant(ed: &mut Editor<'_>, _: &mut Aliases, library: Library<'_>, copy: Inst) -> Option<()> {
    let data = ed.cx.global(Location::of_source(ed.view(), copy)?.address.base.as_global()?);
    require(data.as_variable()?.is_constant && ed.intrinsic(copy) != Some(Intrinsic::MemCpyInline))?;
    let byte =
        Pointer { value: mem_intrinsics::repeated_byte(ed.view(), data.definitive_initializer()?)?, align: Align::ONE };
    require(library.may_add(ed.view(), Intrinsic::MemSet))?;
    mem_intrinsics::rewrite(ed, copy, Intrinsic::MemSet, Pointer::of(ed.view(), copy, 0), byte, ed.operand(copy, 3));
    Some(())
}

/// Whether `dependency`, the last write to `location`, shows that it has no content yet.
pub(super) fn is_uninitialized(f: Function<'_>, location: &Location, dependency: Dependency) -> bool {
    let base = location.address.base;
    match dependency {
        Dependency::Entry => matches!(f.def(base), Some((Op::Alloca { in_alloca: false, .. }, _))),
        Dependency::Inst(write) => f.intrinsic(write) == Some(Intrinsic::LifetimeStart) && f.operand(write, 1) == base,
        Dependency::Unknown => false,
    }
}

/// A copy of nothing => nothing; a copy of what was filled => a fill; a copy of a copy => a copy of the original
pub(super) fn copy_of_known(
    ed: &mut Editor<'_>,
    aliases: &mut Aliases,
    library: Library<'_>,
    copy: Inst,
) -> Option<()> {
    let f = ed.view();
    let (source, len) = (Location::of_source(f, copy)?.untagged(), f.operand(copy, 3));
    let dependency = nearest(f, aliases, copy, &source, ModRef::WRITE);
    if is_uninitialized(f, &source, dependency) {
        ed.erase(copy);
        return Some(());
    }
    let Dependency::Inst(write) = dependency else { return None };
    require(f.intrinsic(copy) != Some(Intrinsic::MemCpyInline))?;
    let (id, to, from) = (mem_intrinsics::operation(f, write)?, Pointer::of(f, copy, 0), Pointer::of(f, write, 1));
    let is_same = f.operand(write, 1) == f.operand(copy, 2) && f.operand(write, 3) == len;
    let offset = if is_same { 0 } else { Location::of_destination(f, write)?.offset_of(&source)? };
    if id.is_fill() {
        require(f.intrinsic(copy) != Some(Intrinsic::MemCpyInline) && library.may_add(f, Intrinsic::MemSet))?;
        mem_intrinsics::rewrite(ed, copy, Intrinsic::MemSet, to, from, len);
        return Some(());
    }
    let original = part_of_source(f, aliases, [write, copy], offset, source.size)?;
    let destination = Location::of_destination(f, copy)?.untagged();
    if destination.address.distance_to(&original.address) == Some(0) {
        ed.erase(copy);
        return Some(());
    }
    // A `memmove` would cost more than the first copy, which may have to stay.
    require(!aliases.may_alias(f, &destination, &original) || f.intrinsic(copy) == Some(Intrinsic::MemMove))?;
    let (id, from) = (f.intrinsic(copy)?, from.advanced(ed, copy, offset));
    mem_intrinsics::rewrite(ed, copy, id, to, from, len);
    Some(())
}

/// The `size` bytes at `offset` in the source of `copy`, if they are still the same at `reader`.
fn part_of_source(
    f: Function<'_>,
    aliases: &mut Aliases,
    [copy, reader]: [Inst; 2],
    offset: u64,
    size: Option<u64>,
) -> Option<Location> {
    require(mem_intrinsics::operation(f, copy)? == Intrinsic::MemCpy)?;
    let mut original = Location { size, ..Location::of_source(f, copy)?.untagged() };
    original.address.offset.constant += i64::from(i32::try_from(offset).ok()?);
    is_undisturbed(f, aliases, [copy, reader], &original, ModRef::WRITE).then_some(original)
}

/// `memmove` => `memcpy`, when the source and the destination cannot overlap
pub(super) fn move_without_overlap(
    ed: &mut Editor<'_>,
    aliases: &mut Aliases,
    library: Library<'_>,
    copy: Inst,
) -> Option<()> {
    let f = ed.view();
    require(f.intrinsic(copy) == Some(Intrinsic::MemMove))?;
    let (source, destination) =
        (Location::of_source(f, copy)?.untagged(), Location::of_destination(f, copy)?.untagged());
    let is_constant =
        source.address.base.as_global().and_then(|id| f.cx.global(id).as_variable()).is_some_and(|it| it.is_constant);
    require(is_constant || !aliases.may_alias(f, &source, &destination))?;
    require(library.may_add(f, Intrinsic::MemCpy))?;
    ed.set_operand(copy, 0, Intrinsic::MemCpy);
    Some(())
}

/// A store of an aggregate that was only loaded for it => a copy
pub(super) fn aggregate_copy(
    ed: &mut Editor<'_>,
    aliases: &mut Aliases,
    library: Library<'_>,
    store: Inst,
) -> Option<()> {
    let f = ed.view();
    let Op::Store(to) = f.op(store) else { return None };
    let load = f.operand(store, 0).as_inst().filter(|&load| f.has_one_use(load))?;
    let Op::Load(from) = f.op(load) else { return None };
    let source = Location::of_access(f, load)?.untagged();
    require(to.is_plain() && from.is_plain() && is_undisturbed(f, aliases, [load, store], &source, ModRef::WRITE))?;
    let overlaps = aliases.may_alias(f, &source, &Location::of_access(f, store)?.untagged());
    let to = Pointer { value: f.operand(store, 1), align: to.align };
    let from = Pointer { value: f.operand(load, 0), align: from.align };
    let len = f.cx.int(f.cx.index_type(f.type_of(to.value)), source.size?.try_into().ok()?);
    let id = if overlaps { Intrinsic::MemMove } else { Intrinsic::MemCpy };
    require(library.may_add(f, id))?;
    mem_intrinsics::rewrite(ed, store, id, to, from, len);
    ed.erase(load);
    Some(())
}

/// Passes the original in place of each copy that the callee copies again or only reads. Counts them.
pub(super) fn copied_arguments(ed: &mut Editor<'_>, aliases: &mut Aliases, inst: Inst) -> usize {
    let mut count = 0;
    for index in 0..ed.call(inst).map_or(0, |call| call.args.len()) {
        if let Some(original) = original_argument(ed.view(), aliases, inst, index) {
            ed.set_operand(inst, index + 1, original);
            ed.set_attachments(
                inst,
                ed.cx.map_attachments(ed.attachments(inst), |kind, node| (!is_scope_list(kind)).then_some(node)),
            );
            count += 1;
        }
    }
    count
}

fn original_argument(f: Function<'_>, aliases: &mut Aliases, inst: Inst, index: usize) -> Option<Value> {
    let (call, pointer) = (f.call(inst)?, f.operand(inst, index + 1));
    let Op::Alloca { align, .. } = f.def(pointer)?.0 else { return None };
    let by_value = call.by_value(index);
    let (size, align) = match by_value {
        Some((ty, align)) => (f.cx.alloc_size(ty)?, align),
        None => {
            let only_reads = call.arg_access(index) == ModRef::READ && call.arg_captures(index).is_empty();
            require(only_reads && call.arg_has_attr(index, AttrKind::NoAlias))?;
            (f.alloca_size(pointer.as_inst()?)?, align)
        }
    };
    let location = Location::at(f, pointer, Some(size), Attachments::NONE);
    let Dependency::Inst(copy) = nearest(f, aliases, inst, &location, ModRef::WRITE) else { return None };
    require(Location::of_destination(f, copy)?.offset_of(&location)? == 0 && call.info.tail.is_none())?;
    let (original, from) = (part_of_source(f, aliases, [copy, inst], 0, Some(size))?, Pointer::of(f, copy, 1));
    require(from.align >= align && f.type_of(from.value) == f.type_of(pointer))?;
    (by_value.is_some() || !aliases.may_write(f, inst, &original)).then_some(from.value)
}
