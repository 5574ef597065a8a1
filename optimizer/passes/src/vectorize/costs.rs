//! The width of the target's vectors, and what operations on them cost, in scalar instructions.
//!
//! The costs are those of SIMD128 as engines compile it. Other targets can do at least as much.

use llathe_ir::{BinOp, CastOp, Function, Inst, Intrinsic, Op, Symbol, Type, Value};

/// The bits of a vector register, if the function may use any.
pub(super) fn register_bits(f: Function<'_>) -> Option<u32> {
    let cx = f.cx;
    let features =
        cx.string_attr(cx.function_attrs(cx.global_attrs(f.id)), Symbol::TARGET_FEATURES).map(|list| cx.text(list));
    let state = |name: &str| {
        features.as_deref()?.rsplit(',').find(|item| item.get(1..) == Some(name)).map(|item| item.starts_with('+'))
    };
    match cx.triple.split('-').next() {
        _ if f.has_attr(llathe_ir::AttrKind::NoImplicitFloat) => None,
        Some("" | "wasm32" | "wasm64") => state("simd128").or(state("relaxed-simd"))?.then_some(128),
        Some("x86_64") if state("avx2") == Some(true) => Some(256),
        Some("x86_64") => state("sse2").unwrap_or(true).then_some(128),
        Some("aarch64" | "arm64") => state("neon").unwrap_or(true).then_some(128),
        _ => None,
    }
}

pub(super) fn lane_bits(f: Function<'_>, ty: Type) -> u32 {
    f.cx.size_in_bits(ty).map_or(0, |bits| bits as u32)
}

/// The widest lanes that an instruction has.
pub(super) fn widest(f: Function<'_>, inst: Inst, operands: &[Value]) -> u32 {
    operands
        .iter()
        .map(|&operand| f.type_of(operand))
        .chain([f.result_type(inst)])
        .map(|ty| lane_bits(f, ty))
        .max()
        .unwrap_or(0)
}

pub(super) fn scalar(f: Function<'_>, inst: Inst) -> u32 {
    match (f.op(inst), f.intrinsic(inst)) {
        (Op::Phi | Op::Br | Op::Freeze | Op::Cast(CastOp::Trunc | CastOp::BitCast | CastOp::PtrToInt), _) => 0,
        // A load extends by itself.
        (Op::Cast(CastOp::ZExt | CastOp::SExt), _) if matches!(f.def(f.operand(inst, 0)), Some((Op::Load(_), _))) => 0,
        (Op::Gep(_), _) => f.operands(inst)[1..].iter().any(|index| !index.is_const()).into(),
        (Op::Binary(op), _) if op.is_division() => 4,
        (Op::Binary(BinOp::FDiv), _) | (_, Some(Intrinsic::Sqrt)) => 4,
        (_, Some(id)) if id.is_marker() => 0,
        (_, Some(_)) => 2,
        _ => 1,
    }
}

/// `narrowed` is the width of its lanes, if not that of its types. `is_splat` tells the operands that are the same in
/// every lane.
pub(super) fn vector(
    f: Function<'_>,
    inst: Inst,
    (operands, narrowed): (&[Value], Option<u32>),
    (lanes, register): (u32, u32),
    is_splat: &dyn Fn(usize) -> bool,
) -> u32 {
    use Intrinsic::*;
    let bits = narrowed.unwrap_or_else(|| widest(f, inst, operands));
    let (first, result) = (lane_bits(f, f.type_of(operands[0])), lane_bits(f, f.result_type(inst)));
    let each = match (f.op(inst), f.intrinsic(inst)) {
        (Op::Freeze | Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr), _) => Some(0),
        (Op::Cast(_), _) if narrowed.is_some() => Some((first == 1).into()),
        (Op::Binary(op), _) if op.is_division() => {
            f.cx.as_u64(operands[1]).filter(|it| it.is_power_of_two() && is_splat(1)).map(|_| 3)
        }
        (Op::Binary(op), _) if op.is_shift() => is_splat(1).then_some(if bits == 8 { 3 } else { 1 }),
        (Op::Binary(BinOp::Mul), _) => Some(if matches!(bits, 8 | 64) { 6 } else { 1 }),
        (Op::Binary(BinOp::FRem), _) => None,
        (Op::Binary(BinOp::FDiv), _) | (_, Some(Sqrt)) => Some(4),
        (Op::Cast(CastOp::SiToFp | CastOp::UiToFp), _) => (first <= 32).then_some(2),
        (Op::Cast(CastOp::FpToSi | CastOp::FpToUi), _) | (_, Some(FpToSiSat | FpToUiSat)) => {
            (result <= 32).then_some(3)
        }
        (Op::Cast(_), _) => Some(first.max(8).ilog2().abs_diff(result.max(8).ilog2()).clamp(1, 2)),
        (Op::ICmp(_), _) if bits == 64 => Some(2),
        (_, Some(SMin | SMax | UMin | UMax)) => Some(if bits == 64 { 3 } else { 1 }),
        (_, Some(SAddSat | UAddSat | SSubSat | USubSat)) => Some(if bits <= 16 { 1 } else { 4 }),
        (_, Some(Abs | FAbs | Floor | Ceil | Trunc | Rint | NearbyInt | RoundEven | BSwap)) => Some(1),
        (_, Some(FMulAdd | CopySign | CtPop)) => Some(2),
        (_, Some(Minimum | Maximum | MinNum | MaxNum)) => Some(4),
        (_, Some(FShl | FShr)) => is_splat(2).then_some(3),
        (_, Some(_)) => None,
        _ => Some(1),
    };
    // Without an instruction, each lane is taken out, worked on and put back.
    each.map_or(lanes * (scalar(f, inst) + 1 + operands.len() as u32), |each| each * registers(bits, lanes, register))
}

pub(super) fn registers(bits: u32, lanes: u32, register: u32) -> u32 {
    (bits * lanes).div_ceil(register).max(1)
}
