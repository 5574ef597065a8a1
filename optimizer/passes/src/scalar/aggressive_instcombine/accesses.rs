//! Joins the loads or stores that read or write one integer piece by piece.

use llathe_ir::{Align, BinOp, CastOp, Editor, Effects, Function, Inst, Intrinsic, ModRef, Op, Sort, Type, Value};
use smallvec::SmallVec;

use crate::analysis::address::Address;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::memory_dependence::is_undisturbed;
use crate::pattern::{Match, require};

const MAX_PIECES: usize = 8;
/// How far before a store its other pieces are looked for.
const MAX_DISTANCE: usize = 48;

/// An access of `size` bytes that stand `shift` bits up in the integer.
#[derive(Clone, Copy)]
struct Piece {
    inst: Inst,
    offset: i64,
    size: u32,
    shift: u32,
    align: Align,
}

type Pieces = SmallVec<[Piece; MAX_PIECES]>;

impl Piece {
    fn of(f: Function<'_>, inst: Inst, ty: Type, shift: u32, origin: &Address) -> Option<Self> {
        let (Op::Load(access) | Op::Store(access)) = f.op(inst) else { return None };
        let width = ty.int_width().filter(|width| width.is_multiple_of(8) && access.is_plain())?;
        let offset = origin.distance_to(&Location::of_access(f, inst)?.address)?;
        Some(Self { inst, offset, size: width / 8, shift, align: access.align })
    }
}

/// The integer that pieces in the order of their addresses make up.
struct Whole {
    ty: Type,
    shift: u32,
    /// Whether its bytes are in the opposite order to the target's.
    is_swapped: bool,
}

impl Whole {
    fn of(f: Function<'_>, pieces: &[Piece]) -> Option<Self> {
        let pairs = || pieces.iter().zip(&pieces[1..]);
        require(pieces.len() > 1 && pairs().all(|(a, b)| a.offset + i64::from(a.size) == b.offset))?;
        let rises = pairs().all(|(a, b)| a.shift + 8 * a.size == b.shift);
        require(rises || pairs().all(|(a, b)| b.shift + 8 * b.size == a.shift))?;
        let (layout, width) = (f.cx.data_layout(), 8 * pieces.iter().map(|piece| piece.size).sum::<u32>());
        require(width.is_power_of_two() && layout.native_widths.iter().any(|&native| native >= width))?;
        let is_swapped = rises == layout.big_endian;
        // Wasm has no instruction that swaps bytes, and a triple that is left out stands for it.
        let swaps_cheaply = || !f.cx.triple.is_empty() && !f.cx.triple.starts_with("wasm");
        require(!is_swapped || swaps_cheaply() && pieces.iter().all(|piece| piece.size == 1))?;
        Some(Self { ty: Type::int(width), shift: pieces.iter().map(|piece| piece.shift).min()?, is_swapped })
    }
}

/// `zext(p[0]) | zext(p[1]) << 8 | …` => one load
pub(super) fn join_loads(ed: &mut Editor<'_>, aliases: &mut Aliases, root: Inst) -> Option<()> {
    let (f, ty) = (ed.view(), ed.result_type(root));
    let (mut pieces, mut origin) = (Pieces::new(), None);
    let mut work: SmallVec<[Value; MAX_PIECES]> = f.operands(root).into();
    while let Some(term) = work.pop() {
        let n = f.single_use(term).filter(|_| pieces.len() + work.len() < MAX_PIECES)?;
        if n.is(BinOp::Or) {
            work.extend([n.a, n.b]);
            continue;
        }
        let (extended, shift) = if n.is(BinOp::Shl) { (n.a, f.shift_amount(n.b)?) } else { (term, 0) };
        let load = f.single_use(f.match_cast(extended, CastOp::ZExt).filter(|_| f.has_one_use(extended))?)?;
        require(matches!(load.op, Op::Load(_)) && f.block_of(load.inst) == f.block_of(root))?;
        let origin = origin.get_or_insert_with(|| Address::of(f, load.a));
        pieces.push(Piece::of(f, load.inst, load.ty, shift, origin)?);
    }
    pieces.sort_on(|piece| piece.offset);
    let whole = Whole::of(f, &pieces).filter(|whole| whole.ty.int_width() <= ty.int_width())?;
    let loads = || pieces.iter().map(|piece| piece.inst);
    let last = loads().reduce(|last, load| if f.comes_before(last, load) { load } else { last })?;
    for load in loads().filter(|&load| load != last) {
        require(is_undisturbed(f, aliases, [load, last], &Location::of_access(f, load)?, ModRef::WRITE))?;
    }

    let pointer = f.operand(pieces[0].inst, 0);
    let mut value = ed.before(last).load(whole.ty, pointer, pieces[0].align);
    let mut b = ed.before(root);
    if whole.is_swapped {
        value = b.call(Intrinsic::BSwap, whole.ty, &[value]);
    }
    value = b.resize(value, ty, false);
    if whole.shift != 0 {
        value = b.binary_imm(BinOp::Shl, value, whole.shift.into());
    }
    super::replace(ed, root, value);
    Some(())
}

/// `x` and `C` of a stored `trunc(x >> C)`, if all its bits come from `x`.
fn stored_part(f: Function<'_>, store: Inst) -> Option<(Value, u32)> {
    let value = Some(f.operand(store, 0)).filter(|&value| f.type_of(value).is_int())?;
    let wide = f.match_cast(value, CastOp::Trunc)?;
    let shifted = f.node(wide).filter(|n| n.is(BinOp::LShr) || n.is(BinOp::AShr));
    let (source, shift) = shifted.and_then(|n| Some((n.a, f.shift_amount(n.b)?))).unwrap_or((wide, 0));
    (shift + f.width(value)? <= f.width(source)?).then_some((source, shift))
}

/// `p[0] = trunc x; p[1] = trunc(x >> 8); …` => one store, where the last of them stood
pub(super) fn join_stores(ed: &mut Editor<'_>, aliases: &mut Aliases, last: Inst) -> Option<()> {
    let f = ed.view();
    let (source, _) = stored_part(f, last)?;
    let origin = Address::of(f, f.operand(last, 1));
    let piece = |inst| {
        require(matches!(f.op(inst), Op::Store(_)))?;
        let (_, shift) = stored_part(f, inst).filter(|part| part.0 == source)?;
        Piece::of(f, inst, f.type_of(f.operand(inst, 0)), shift, &origin)
    };
    let (mut pieces, mut passed): (Pieces, SmallVec<[Inst; 8]>) = (smallvec::smallvec![piece(last)?], SmallVec::new());
    let mut best = None;
    for inst in std::iter::successors(f.prev_inst(last), |&inst| f.prev_inst(inst)).take(MAX_DISTANCE) {
        let effects = f.effects(inst);
        if effects.contains(Effects::MAY_NOT_CONTINUE) || pieces.len() == MAX_PIECES {
            break;
        }
        let Some(found) = piece(inst) else {
            passed.extend(effects.intersects(Effects::READS | Effects::WRITES).then_some(inst));
            continue;
        };
        let location = Location::of_access(f, inst)?.untagged();
        if passed.iter().any(|&other| aliases.may_access(f, other, &location, ModRef::all())) {
            break;
        }
        pieces.insert(pieces.partition_point(|piece| piece.offset < found.offset), found);
        best = Whole::of(f, &pieces).map(|whole| (whole, pieces.clone())).or(best);
    }
    let (whole, pieces) = best?;

    let pointer = f.operand(pieces[0].inst, 1);
    let mut b = ed.before(last);
    let mut value = if whole.shift == 0 { source } else { b.binary_imm(BinOp::LShr, source, whole.shift.into()) };
    value = b.resize(value, whole.ty, false);
    if whole.is_swapped {
        value = b.call(Intrinsic::BSwap, whole.ty, &[value]);
    }
    b.store(value, pointer, pieces[0].align);
    let inputs: Vec<Inst> = pieces.iter().flat_map(|piece| ed.operand_insts(piece.inst)).collect();
    pieces.iter().for_each(|piece| ed.erase(piece.inst));
    inputs.into_iter().for_each(|input| ed.erase_if_dead(input));
    Some(())
}
