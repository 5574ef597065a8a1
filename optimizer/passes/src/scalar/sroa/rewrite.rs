//! Turns each access of an alloca into accesses of its partitions.

use llathe_ir::{Align, Builder, Editor, Inst, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

use super::partition::{Partition, Storage, touched};
use super::slices::{Slice, Touch, Uses};
use crate::analysis::alias::is_scope_list;
use crate::analysis::library::Library;
use crate::utils::bytes;

/// Gives each partition that needs one an alloca of its own.
pub(super) fn make_allocas(ed: &mut Editor<'_>, whole: Inst, partitions: &mut [Partition]) {
    let Op::Alloca { align, .. } = ed.op(whole) else { unreachable!("only allocas are split") };
    let (cx, pointer_type) = (ed.cx, ed.result_type(whole));
    for partition in partitions {
        let mut make = |ty| {
            let op = Op::alloca(ty, align.at_offset(partition.start));
            let part = ed.before(whole).emit(op, pointer_type, Default::default(), &[cx.int(Type::I32, 1)]);
            ed.inherit_name(part, whole);
            part
        };
        if let Storage::Scalar(ty) = partition.storage {
            partition.value = partition.needs_value().then(|| make(ty));
        }
        partition.bytes =
            partition.needs_bytes().then(|| make(cx.array_type(Type::I8, partition.end - partition.start)));
    }
}

/// Rewrites or erases every use of the alloca.
pub(super) fn redirect(ed: &mut Editor<'_>, uses: &Uses, partitions: &[Partition]) {
    for slice in &uses.slices {
        let partitions = &partitions[touched(partitions, slice)];
        match slice.touch {
            Touch::Load(ty) => {
                let value = load(&mut ed.before(slice.inst), slice, ty, partitions);
                // Only unreachable code can store a load's own result before it.
                ed.replace_all_uses(slice.inst, if value == slice.inst.into() { ed.cx.poison(ty) } else { value });
            }
            Touch::Store(_) => store(&mut ed.before(slice.inst), slice, partitions),
            Touch::Fill(_) => {
                partitions.iter().for_each(|partition| fill(&mut ed.before(slice.inst), slice, partition))
            }
            Touch::CopyIn | Touch::CopyOut => partitions.iter().for_each(|partition| copy(ed, slice, partition)),
        }
        ed.erase(slice.inst);
    }
    for &marker in &uses.lifetime_markers {
        let starts = ed.intrinsic(marker) == Some(Intrinsic::LifetimeStart);
        for part in
            partitions.iter().flat_map(|partition| [partition.value.filter(|_| starts), partition.bytes]).flatten()
        {
            let copy = ed.duplicate(marker);
            ed.set_operand(copy, 1, part);
            ed.insert_before(marker, copy);
        }
    }
    for &inst in uses.lifetime_markers.iter().chain(&uses.droppable).chain(uses.addresses.iter().rev()) {
        if ed.is_placed(inst) {
            ed.erase(inst);
        }
    }
}

/// The address and alignment of one of the allocas of a partition.
fn home(b: &Builder<'_, '_>, alloca: Option<Inst>) -> (Value, Align) {
    match alloca.map(|alloca| (alloca, b.ed.op(alloca))) {
        Some((alloca, Op::Alloca { align, .. })) => (alloca.into(), align),
        _ => unreachable!("the partition is stored"),
    }
}

fn read(b: &mut Builder<'_, '_>, partition: &Partition, ty: Type) -> Value {
    let (address, align) = home(b, partition.value);
    b.load(ty, address, align)
}

fn write(b: &mut Builder<'_, '_>, allocas: &[Option<Inst>], value: Value) {
    for &alloca in allocas.iter().filter(|alloca| alloca.is_some()) {
        let (address, align) = home(b, alloca);
        b.store(value, address, align);
    }
}

fn load(b: &mut Builder<'_, '_>, slice: &Slice, ty: Type, partitions: &[Partition]) -> Value {
    let mut parts = SmallVec::<[(u64, Value); 4]>::new();
    for partition in partitions {
        let (start, end) = (partition.start.max(slice.start), partition.end.min(slice.end));
        let part_type = match partition.storage {
            _ if partitions.len() == 1 => ty,
            Storage::Scalar(stored) if (start, end) == (partition.start, partition.end) => stored,
            Storage::Scalar(stored) if stored.is_vector() && ty.is_vector() => {
                let sizes = (start - partition.start) | (end - start) | bytes::poison_unit(b.ed.cx, stored);
                bytes::in_units(b.ed.cx, end - start, bytes::common_unit(sizes))
            }
            _ => bytes::int_of_bytes(end - start),
        };
        let part = match partition.storage {
            Storage::Scalar(stored) => {
                let whole = read(b, partition, stored);
                bytes::extract(b, whole, start - partition.start, part_type)
            }
            Storage::Filled(byte) => bytes::repeat(b, byte, part_type),
            Storage::None => b.ed.cx.undef(part_type),
            Storage::Memory => unreachable!("a loaded partition is a scalar"),
        };
        parts.push((start - slice.start, part));
    }
    bytes::concatenate(b, &parts, ty)
}

fn store(b: &mut Builder<'_, '_>, slice: &Slice, partitions: &[Partition]) {
    let value = b.ed.operand(slice.inst, 0);
    for partition in partitions {
        if let Storage::Scalar(ty) = partition.storage {
            let part = bytes::extract(b, value, partition.start - slice.start, ty);
            write(b, &[partition.value, partition.bytes], part);
        }
    }
}

/// The size of a partition, in the type of the length of the `memcpy` or `memset` that touches it.
fn length(b: &Builder<'_, '_>, slice: &Slice, partition: &Partition) -> Value {
    b.ed.cx.int(b.ed.type_of(b.ed.operand(slice.inst, 3)), (partition.end - partition.start) as i64)
}

/// The form of `memcpy` or `memset` that may do part of the work of `slice`.
fn permitted_form(b: &Builder<'_, '_>, slice: &Slice, id: Intrinsic) -> Intrinsic {
    Library::default().permitted_form(b.ed.view(), id, b.ed.intrinsic(slice.inst))
}

fn fill(b: &mut Builder<'_, '_>, slice: &Slice, partition: &Partition) {
    let byte = b.ed.operand(slice.inst, 2);
    match partition.storage {
        Storage::Scalar(ty) => {
            let value = bytes::repeat(b, byte, ty);
            write(b, &[partition.value, partition.bytes], value);
        }
        Storage::Memory => {
            let (address, align) = home(b, partition.bytes);
            b.bulk_memory(
                permitted_form(b, slice, Intrinsic::MemSet),
                address,
                byte,
                length(b, slice, partition),
                &[align],
            );
        }
        Storage::None | Storage::Filled(_) => {}
    }
}

/// Copies one partition from or to the other end of a transfer. That is another object, so `memcpy` serves for
/// `memmove`.
fn copy(ed: &mut Editor<'_>, slice: &Slice, partition: &Partition) {
    let (cx, inward, offset) = (ed.cx, slice.touch == Touch::CopyIn, partition.start - slice.start);
    if partition.storage == Storage::None || inward && matches!(partition.storage, Storage::Filled(_)) {
        return;
    }
    let call = ed.call(slice.inst).expect("a transfer is a call");
    let (base, attrs) = (call.args[usize::from(inward)], call.arg_attrs(usize::from(inward))[0]);
    let align = cx.align_attr(attrs).unwrap_or_default().at_offset(offset);
    let b = &mut ed.before(slice.inst);
    let (other, len) = (b.field_address(base, offset), length(b, slice, partition));
    if partition.bytes.is_some() {
        let ends = [home(b, partition.bytes), (other, align)];
        let [to, from] = if inward { ends } else { [ends[1], ends[0]] };
        b.bulk_memory(permitted_form(b, slice, Intrinsic::MemCpy), to.0, from.0, len, &[to.1, from.1]);
    }
    let access = match partition.storage {
        Storage::Scalar(ty) if inward && partition.value.is_some() => {
            let value = b.load(ty, other, align);
            write(b, &[partition.value], value);
            value.as_inst().expect("a load is an instruction")
        }
        Storage::Scalar(ty) if partition.bytes.is_none() => {
            let value = read(b, partition, ty);
            b.store(value, other, align)
        }
        Storage::Filled(byte) => b.bulk_memory(permitted_form(b, slice, Intrinsic::MemSet), other, byte, len, &[align]),
        _ => return,
    };
    let is_scope = |kind, node| is_scope_list(kind).then_some(node);
    ed.set_attachments(access, cx.map_attachments(ed.attachments(slice.inst), is_scope));
}
