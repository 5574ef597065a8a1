//! Turns each access of an alloca into accesses of its pieces.

use llathe_ir::{Align, Builder, Editor, Inst, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

use super::partition::{Piece, Storage, touched};
use super::slices::{Slice, Touch, Uses};
use crate::analysis::alias::is_scope_list;
use crate::analysis::library::Library;
use crate::utils::bytes;

/// Gives each piece that needs one an alloca of its own.
pub(super) fn make_allocas(ed: &mut Editor<'_>, whole: Inst, pieces: &mut [Piece]) {
    let Op::Alloca { align, .. } = ed.op(whole) else { unreachable!("only allocas are split") };
    let (cx, pointer_type) = (ed.cx, ed.result_type(whole));
    for piece in pieces {
        let mut make = |ty| {
            let op = Op::alloca(ty, align.at_offset(piece.start));
            let part = ed.before(whole).emit(op, pointer_type, Default::default(), &[cx.int(Type::I32, 1)]);
            ed.inherit_name(part, whole);
            part
        };
        if let Storage::Scalar(ty) = piece.storage {
            piece.value = piece.needs_value().then(|| make(ty));
        }
        piece.bytes = piece.needs_bytes().then(|| make(cx.array_type(Type::I8, piece.end - piece.start)));
    }
}

/// Rewrites or erases every use of the alloca.
pub(super) fn redirect(ed: &mut Editor<'_>, uses: &Uses, pieces: &[Piece]) {
    for slice in &uses.slices {
        let pieces = &pieces[touched(pieces, slice)];
        match slice.touch {
            Touch::Load(ty) => {
                let value = load(&mut ed.before(slice.inst), slice, ty, pieces);
                // Only unreachable code can store a load's own result before it.
                ed.replace_all_uses(slice.inst, if value == slice.inst.into() { ed.cx.poison(ty) } else { value });
            }
            Touch::Store(_) => store(&mut ed.before(slice.inst), slice, pieces),
            Touch::Fill(_) => pieces.iter().for_each(|piece| fill(&mut ed.before(slice.inst), slice, piece)),
            Touch::CopyIn | Touch::CopyOut => pieces.iter().for_each(|piece| copy(ed, slice, piece)),
        }
        ed.erase(slice.inst);
    }
    for &marker in &uses.lifetime_markers {
        let starts = ed.intrinsic(marker) == Some(Intrinsic::LifetimeStart);
        for part in pieces.iter().flat_map(|piece| [piece.value.filter(|_| starts), piece.bytes]).flatten() {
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

/// The address and alignment of one of the allocas of a piece.
fn home(b: &Builder<'_, '_>, alloca: Option<Inst>) -> (Value, Align) {
    match alloca.map(|alloca| (alloca, b.ed.op(alloca))) {
        Some((alloca, Op::Alloca { align, .. })) => (alloca.into(), align),
        _ => unreachable!("the piece is stored"),
    }
}

fn read(b: &mut Builder<'_, '_>, piece: &Piece, ty: Type) -> Value {
    let (address, align) = home(b, piece.value);
    b.load(ty, address, align)
}

fn write(b: &mut Builder<'_, '_>, allocas: &[Option<Inst>], value: Value) {
    for &alloca in allocas.iter().filter(|alloca| alloca.is_some()) {
        let (address, align) = home(b, alloca);
        b.store(value, address, align);
    }
}

fn load(b: &mut Builder<'_, '_>, slice: &Slice, ty: Type, pieces: &[Piece]) -> Value {
    let mut parts = SmallVec::<[(u64, Value); 4]>::new();
    for piece in pieces {
        let (start, end) = (piece.start.max(slice.start), piece.end.min(slice.end));
        let part_type = match piece.storage {
            _ if pieces.len() == 1 => ty,
            Storage::Scalar(stored) if (start, end) == (piece.start, piece.end) => stored,
            Storage::Scalar(stored) if stored.is_vector() && ty.is_vector() => {
                let sizes = (start - piece.start) | (end - start) | bytes::poison_unit(b.ed.cx, stored);
                bytes::in_units(b.ed.cx, end - start, bytes::common_unit(sizes))
            }
            _ => bytes::int_of_bytes(end - start),
        };
        let part = match piece.storage {
            Storage::Scalar(stored) => {
                let whole = read(b, piece, stored);
                bytes::extract(b, whole, start - piece.start, part_type)
            }
            Storage::Filled(byte) => bytes::repeat(b, byte, part_type),
            Storage::None => b.ed.cx.undef(part_type),
            Storage::Memory => unreachable!("a loaded piece is a scalar"),
        };
        parts.push((start - slice.start, part));
    }
    bytes::concatenate(b, &parts, ty)
}

fn store(b: &mut Builder<'_, '_>, slice: &Slice, pieces: &[Piece]) {
    let value = b.ed.operand(slice.inst, 0);
    for piece in pieces {
        if let Storage::Scalar(ty) = piece.storage {
            let part = bytes::extract(b, value, piece.start - slice.start, ty);
            write(b, &[piece.value, piece.bytes], part);
        }
    }
}

/// The size of a piece, in the type of the length of the `memcpy` or `memset` that touches it.
fn length(b: &Builder<'_, '_>, slice: &Slice, piece: &Piece) -> Value {
    b.ed.cx.int(b.ed.type_of(b.ed.operand(slice.inst, 3)), (piece.end - piece.start) as i64)
}

/// The form of `memcpy` or `memset` that may do part of the work of `slice`: no call appears where none was allowed.
fn stand_in(b: &Builder<'_, '_>, slice: &Slice, id: Intrinsic) -> Intrinsic {
    let original = b.ed.intrinsic(slice.inst).expect("it is a copy or a fill");
    let must_be_inline = matches!(original, Intrinsic::MemCpyInline | Intrinsic::MemSetInline);
    match id {
        _ if original == id || !must_be_inline && Library::default().may_add(b.ed.view(), id) => id,
        Intrinsic::MemSet => Intrinsic::MemSetInline,
        _ => Intrinsic::MemCpyInline,
    }
}

fn fill(b: &mut Builder<'_, '_>, slice: &Slice, piece: &Piece) {
    let byte = b.ed.operand(slice.inst, 2);
    match piece.storage {
        Storage::Scalar(ty) => {
            let value = bytes::repeat(b, byte, ty);
            write(b, &[piece.value, piece.bytes], value);
        }
        Storage::Memory => {
            let (address, align) = home(b, piece.bytes);
            b.bulk_memory(stand_in(b, slice, Intrinsic::MemSet), address, byte, length(b, slice, piece), &[align]);
        }
        Storage::None | Storage::Filled(_) => {}
    }
}

/// Copies one piece from or to the other end of a transfer. That is another object, so `memcpy` serves for `memmove`.
fn copy(ed: &mut Editor<'_>, slice: &Slice, piece: &Piece) {
    let (cx, inward, offset) = (ed.cx, slice.touch == Touch::CopyIn, piece.start - slice.start);
    if piece.storage == Storage::None || inward && matches!(piece.storage, Storage::Filled(_)) {
        return;
    }
    let call = ed.call(slice.inst).expect("a transfer is a call");
    let (base, attrs) = (call.args[usize::from(inward)], call.arg_attrs(usize::from(inward))[0]);
    let align = cx.align_attr(attrs).unwrap_or_default().at_offset(offset);
    let b = &mut ed.before(slice.inst);
    let (other, len) = (b.field_address(base, offset), length(b, slice, piece));
    if piece.bytes.is_some() {
        let ends = [home(b, piece.bytes), (other, align)];
        let [to, from] = if inward { ends } else { [ends[1], ends[0]] };
        b.bulk_memory(stand_in(b, slice, Intrinsic::MemCpy), to.0, from.0, len, &[to.1, from.1]);
    }
    let access = match piece.storage {
        Storage::Scalar(ty) if inward && piece.value.is_some() => {
            let value = b.load(ty, other, align);
            write(b, &[piece.value], value);
            value.as_inst().expect("a load is an instruction")
        }
        Storage::Scalar(ty) if piece.bytes.is_none() => {
            let value = read(b, piece, ty);
            b.store(value, other, align)
        }
        Storage::Filled(byte) => b.bulk_memory(stand_in(b, slice, Intrinsic::MemSet), other, byte, len, &[align]),
        _ => return,
    };
    let is_scope = |kind, node| is_scope_list(kind).then_some(node);
    ed.set_attachments(access, cx.map_attachments(ed.attachments(slice.inst), is_scope));
}
