//! Turns each access of an alloca into accesses of its pieces.

use llathe_ir::{Align, Builder, Editor, Inst, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

use super::partition::{Piece, Storage, touched};
use super::slices::{Slice, Touch, Uses};
use crate::analysis::alias::is_scope_list;
use crate::utils::bytes;

/// Gives each piece that needs one an alloca of its own.
pub(super) fn make_allocas(ed: &mut Editor<'_>, whole: Inst, pieces: &mut [Piece]) {
    let Op::Alloca { align, .. } = ed.op(whole) else { unreachable!("only allocas are split") };
    let (cx, pointer_type) = (ed.cx, ed.result_type(whole));
    for piece in pieces {
        let ty = match piece.storage {
            Storage::Scalar(ty) => ty,
            Storage::Memory => cx.array_type(Type::I8, piece.end - piece.start),
            Storage::None | Storage::Filled(_) => continue,
        };
        let op = Op::alloca(ty, align.at_offset(piece.start));
        let part = ed.before(whole).emit(op, pointer_type, Default::default(), &[cx.int(Type::I32, 1)]);
        ed.inherit_name(part, whole);
        piece.alloca = Some(part);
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
        for piece in pieces.iter().filter(|piece| starts || piece.storage == Storage::Memory) {
            if let Some(part) = piece.alloca {
                let copy = ed.duplicate(marker);
                ed.set_operand(copy, 1, part);
                ed.insert_before(marker, copy);
            }
        }
    }
    for &inst in uses.lifetime_markers.iter().chain(&uses.droppable).chain(uses.addresses.iter().rev()) {
        if ed.is_placed(inst) {
            ed.erase(inst);
        }
    }
}

/// The address and alignment of a piece that has an alloca.
fn home(b: &Builder<'_, '_>, piece: &Piece) -> (Value, Align) {
    match piece.alloca.map(|alloca| (alloca, b.ed.op(alloca))) {
        Some((alloca, Op::Alloca { align, .. })) => (alloca.into(), align),
        _ => unreachable!("the piece is stored"),
    }
}

fn read(b: &mut Builder<'_, '_>, piece: &Piece, ty: Type) -> Value {
    let (address, align) = home(b, piece);
    b.load(ty, address, align)
}

fn write(b: &mut Builder<'_, '_>, piece: &Piece, value: Value) {
    let (address, align) = home(b, piece);
    b.store(value, address, align);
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
            write(b, piece, part);
        }
    }
}

/// The size of a piece, in the type of the length of the `memcpy` or `memset` that touches it.
fn length(b: &Builder<'_, '_>, slice: &Slice, piece: &Piece) -> Value {
    b.ed.cx.int(b.ed.type_of(b.ed.operand(slice.inst, 3)), (piece.end - piece.start) as i64)
}

fn fill(b: &mut Builder<'_, '_>, slice: &Slice, piece: &Piece) {
    let byte = b.ed.operand(slice.inst, 2);
    match piece.storage {
        Storage::Scalar(ty) => {
            let value = bytes::repeat(b, byte, ty);
            write(b, piece, value);
        }
        Storage::Memory => {
            let (address, align) = home(b, piece);
            b.bulk_memory(Intrinsic::MemSet, address, byte, length(b, slice, piece), &[align]);
        }
        Storage::None | Storage::Filled(_) => {}
    }
}

/// Copies one piece from or to the other end of a transfer. That is another object, so `memcpy` serves for `memmove`.
fn copy(ed: &mut Editor<'_>, slice: &Slice, piece: &Piece) {
    let (cx, inward, offset) = (ed.cx, slice.touch == Touch::CopyIn, piece.start - slice.start);
    if piece.storage == Storage::None || inward && piece.alloca.is_none() {
        return;
    }
    let call = ed.call(slice.inst).expect("a transfer is a call");
    let (base, attrs) = (call.args[usize::from(inward)], call.arg_attrs(usize::from(inward))[0]);
    let align = cx.align_attr(attrs).unwrap_or_default().at_offset(offset);
    let b = &mut ed.before(slice.inst);
    let (other, len) = (b.field_address(base, offset), length(b, slice, piece));
    let access = match piece.storage {
        Storage::Scalar(ty) if inward => {
            let value = b.load(ty, other, align);
            write(b, piece, value);
            value.as_inst().expect("a load is an instruction")
        }
        Storage::Scalar(ty) => {
            let value = read(b, piece, ty);
            b.store(value, other, align)
        }
        Storage::Filled(byte) => b.bulk_memory(Intrinsic::MemSet, other, byte, len, &[align]),
        _ => {
            let ends = [home(b, piece), (other, align)];
            let [to, from] = if inward { ends } else { [ends[1], ends[0]] };
            b.bulk_memory(Intrinsic::MemCpy, to.0, from.0, len, &[to.1, from.1]);
            return;
        }
    };
    let is_scope = |kind, node| is_scope_list(kind).then_some(node);
    ed.set_attachments(access, cx.map_attachments(ed.attachments(slice.inst), is_scope));
}
