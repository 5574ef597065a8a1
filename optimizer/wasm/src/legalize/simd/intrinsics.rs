//! The intrinsics that SIMD has instructions for.

use llathe_ir::{Flags, Intrinsic, Type, Value};

use crate::ValType;
use crate::code::opcode::{Family, Opcode, simd};
use crate::legalize::lowering::{Lowering, Values};
use crate::legalize::named::is_named;

/// The relaxed instructions, by their intrinsic's name after `wasm.relaxed`.
const RELAXED: &[(&str, Family)] = &[
    (".swizzle", simd::RELAXED_SWIZZLE),
    (".trunc.signed", simd::RELAXED_TRUNC_S),
    (".trunc.unsigned", simd::RELAXED_TRUNC_U),
    (".madd", simd::RELAXED_MADD),
    (".nmadd", simd::RELAXED_NMADD),
    (".laneselect", simd::RELAXED_LANESELECT),
    (".min", simd::RELAXED_MIN),
    (".max", simd::RELAXED_MAX),
    (".q15mulr.signed", simd::RELAXED_Q15MULR_S),
    (".dot.i8x16.i7x16.signed", simd::RELAXED_DOT),
    (".dot.i8x16.i7x16.add.signed", simd::RELAXED_DOT_ADD),
];

/// The instructions that do to each lane what an intrinsic does.
fn lanewise_family(id: Intrinsic) -> Option<Family> {
    use Intrinsic::*;
    Some(match id {
        Abs => simd::ABS,
        SMin => simd::MIN_S,
        SMax => simd::MAX_S,
        UMin => simd::MIN_U,
        UMax => simd::MAX_U,
        SAddSat => simd::ADD_SAT_S,
        UAddSat => simd::ADD_SAT_U,
        SSubSat => simd::SUB_SAT_S,
        USubSat => simd::SUB_SAT_U,
        WasmAvgrUnsigned => simd::AVGR_U,
        FAbs => simd::F_ABS,
        Sqrt => simd::F_SQRT,
        Ceil => simd::F_CEIL,
        Floor => simd::F_FLOOR,
        Trunc => simd::F_TRUNC,
        Rint | NearbyInt | RoundEven => simd::F_NEAREST,
        Minimum => simd::F_MIN,
        Maximum => simd::F_MAX,
        WasmPMin => simd::F_PMIN,
        WasmPMax => simd::F_PMAX,
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub fn simd_intrinsic(&self, id: Intrinsic, ty: Type, args: &[Value]) -> Option<Value> {
        use Intrinsic::*;
        let first = *args.first()?;
        let bits = self.packed_bits(self.type_of(first))?;
        if id == Abs
            && let Some(distance) = self.absolute_difference(first)
        {
            return Some(distance);
        } else if let Some(family) = lanewise_family(id) {
            let opcode = family.at(bits)?;
            return Some(self.each_register(opcode, ty, &args[..opcode.pops()]));
        }
        Some(match id {
            WasmBitselect => self.each_register(simd::BITSELECT, ty, args),
            MinNum | MaxNum if self.flags.get().contains(Flags::NNAN | Flags::NSZ) => {
                self.each_register(if id == MinNum { simd::F_PMIN } else { simd::F_PMAX }.of(bits), ty, args)
            }
            CopySign => {
                let magnitude = self.pattern(self.int_type(ty, bits), llathe_ir::ApInt::signed_max);
                self.each_register(simd::BITSELECT, ty, &[first, args[1], magnitude])
            }
            CtPop if bits <= 32 => {
                let count = |register: &[Value]| {
                    let sums = [16, 32].into_iter().filter(|&width| width <= bits);
                    sums.fold(self.simd(simd::POPCNT, register), |sum, width| {
                        self.simd(simd::EXTADD_PAIRWISE_U.of(width), &[sum])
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
                    WasmSwizzle => simd::SWIZZLE,
                    WasmDot => simd::DOT,
                    WasmQ15MulrSatSigned => simd::Q15_MULR_SAT,
                    WasmAnyTrue => simd::ANY_TRUE,
                    WasmAllTrue => simd::ALL_TRUE.at(bits)?,
                    WasmBitmask => simd::BITMASK.at(bits)?,
                    WasmNarrowSigned => simd::NARROW_S.at(bits / 2)?,
                    WasmNarrowUnsigned => simd::NARROW_U.at(bits / 2)?,
                    WasmExtAddPairwiseSigned => simd::EXTADD_PAIRWISE_S.at(2 * bits)?,
                    WasmExtAddPairwiseUnsigned => simd::EXTADD_PAIRWISE_U.at(2 * bits)?,
                    _ => return None,
                };
                self.single_instruction(opcode, ty, args)?
            }
        })
    }

    /// An intrinsic whose name is `wasm.relaxed` and then `name`.
    pub fn relaxed_intrinsic(&self, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
        let (_, family) = RELAXED.iter().find(|(base, _)| is_named(name, base))?;
        self.single_instruction(family.at(self.width_of(*args.first()?))?, Some(ty).filter(|ty| ty.is_vector())?, args)
    }

    /// The register of each vector, if each fills exactly one.
    fn single_registers(&self, vectors: &[Value]) -> Option<Values> {
        vectors.iter().map(|&vector| self.fills_register(self.type_of(vector)).then(|| self.part(vector, 0))).collect()
    }

    fn fills_register(&self, ty: Type) -> bool {
        self.packed_bits(ty).is_some_and(|bits| bits * self.len(ty) == 128)
    }

    fn single_instruction(&self, opcode: Opcode, ty: Type, args: &[Value]) -> Option<Value> {
        let registers = self.single_registers(args).filter(|registers| registers.len() == opcode.pops())?;
        match opcode.result() {
            Some(ValType::I32) => (ty == Type::I32).then(|| self.simd_with(opcode, 0, ty, &registers)),
            _ => self.fills_register(ty).then(|| self.join(ty, [self.simd(opcode, &registers)])),
        }
    }
}
