//! The intrinsics that SIMD has instructions for.

use llathe_ir::{Intrinsic, Type, Value};

use super::opcode::{self, Family};
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::named::is_named;

/// The instructions that do to each lane what an intrinsic does, and how many of its arguments they take.
fn lanewise_family(id: Intrinsic) -> Option<(Family, usize)> {
    use Intrinsic::*;
    Some(match id {
        Abs => (opcode::ABS, 1),
        SMin => (opcode::MIN_S, 2),
        SMax => (opcode::MAX_S, 2),
        UMin => (opcode::MIN_U, 2),
        UMax => (opcode::MAX_U, 2),
        SAddSat => (opcode::ADD_SAT_S, 2),
        UAddSat => (opcode::ADD_SAT_U, 2),
        SSubSat => (opcode::SUB_SAT_S, 2),
        USubSat => (opcode::SUB_SAT_U, 2),
        WasmAvgrUnsigned => (opcode::AVGR_U, 2),
        FAbs => (opcode::F_ABS, 1),
        Sqrt => (opcode::F_SQRT, 1),
        Ceil => (opcode::F_CEIL, 1),
        Floor => (opcode::F_FLOOR, 1),
        Trunc => (opcode::F_TRUNC, 1),
        Rint | NearbyInt | RoundEven => (opcode::F_NEAREST, 1),
        Minimum => (opcode::F_MIN, 2),
        Maximum => (opcode::F_MAX, 2),
        WasmPMin => (opcode::F_PMIN, 2),
        WasmPMax => (opcode::F_PMAX, 2),
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub fn simd_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        let first = *args.first()?;
        let bits = self.packed_bits(self.type_of(first))?;
        if let Some((family, count)) = lanewise_family(id) {
            return Some(self.each_register(family.at(bits)?, ty, &args[..count]));
        }
        Some(match id {
            WasmBitselect => self.each_register(opcode::BITSELECT, ty, args),
            CopySign => {
                let magnitude = self.pattern(self.int_type(ty, bits), llathe_ir::ApInt::signed_max);
                self.each_register(opcode::BITSELECT, ty, &[first, args[1], magnitude])
            }
            CtPop if bits <= 32 => {
                let count = |register: &[Value]| {
                    let sums = [16, 32].into_iter().filter(|&width| width <= bits);
                    sums.fold(self.simd(opcode::POPCNT, register), |sum, width| {
                        self.simd(opcode::EXTADD_PAIRWISE_U.of(width), &[sum])
                    })
                };
                self.join(ty, self.zip_registers(args, count))
            }
            BSwap => {
                let bytes: Vec<u32> = (0..16).map(|byte| byte ^ (bits / 8 - 1)).collect();
                self.join(
                    ty,
                    self.zip_registers(args, |register| self.shuffle_lanes(register[0], register[0], 8, &bytes)),
                )
            }
            FpToSiSat | FpToUiSat if matches!(self.width(ty), 8 | 16 | 32) => {
                let (signed, width) = (id == FpToSiSat, self.width(ty));
                let words = self.truncate_to_words(first, signed);
                if width == 32 { words } else { self.resize(self.clamp(words, width, signed), ty, false) }
            }
            WasmShuffle => {
                let (vectors, lanes) = args.split_at_checked(2).filter(|(_, lanes)| lanes.len() == 16)?;
                // A lane that is undefined or out of range reads the first byte.
                let position = |&lane: &Value| self.cx.as_u64(lane).filter(|&lane| lane < 32).unwrap_or(0) as u32;
                let (registers, lanes) =
                    (self.single_registers(vectors)?, lanes.iter().map(position).collect::<Vec<_>>());
                self.join(ty, [self.shuffle_lanes(registers[0], registers[1], 8, &lanes)])
            }
            _ => {
                let opcode = match id {
                    WasmSwizzle => opcode::SWIZZLE,
                    WasmDot => opcode::DOT,
                    WasmQ15MulrSatSigned => opcode::Q15_MULR_SAT,
                    WasmAnyTrue => opcode::ANY_TRUE,
                    WasmAllTrue => opcode::ALL_TRUE.at(bits)?,
                    WasmBitmask => opcode::BITMASK.at(bits)?,
                    WasmNarrowSigned => opcode::NARROW_S.at(bits / 2)?,
                    WasmNarrowUnsigned => opcode::NARROW_U.at(bits / 2)?,
                    WasmExtAddPairwiseSigned => opcode::EXTADD_PAIRWISE_S.at(2 * bits)?,
                    WasmExtAddPairwiseUnsigned => opcode::EXTADD_PAIRWISE_U.at(2 * bits)?,
                    _ => return None,
                };
                self.single_instruction(opcode, ty, args)?
            }
        })
    }

    /// An intrinsic whose name is `wasm.relaxed` and then `name`.
    pub fn relaxed_intrinsic(&self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let (_, _, family) =
            opcode::RELAXED.iter().find(|&&(base, count, _)| is_named(name, base) && count == args.len())?;
        self.single_instruction(family.at(self.width_of(args[0]))?, Some(ty).filter(|ty| ty.is_vector())?, args)
    }

    /// The register of each vector, if each fills exactly one.
    fn single_registers(&self, vectors: &[Value]) -> Option<Values> {
        vectors.iter().map(|&vector| self.fills_register(self.type_of(vector)).then(|| self.part(vector, 0))).collect()
    }

    fn fills_register(&self, ty: Type) -> bool {
        self.packed_bits(ty).is_some_and(|bits| bits * self.len(ty) == 128)
    }

    fn single_instruction(&self, opcode: u16, ty: Type, args: &[Value]) -> Option<Value> {
        let registers = self.single_registers(args)?;
        match ty {
            Type::I32 => Some(self.simd_with(opcode, 0, ty, &registers)),
            _ => self.fills_register(ty).then(|| self.join(ty, [self.simd(opcode, &registers)])),
        }
    }
}
