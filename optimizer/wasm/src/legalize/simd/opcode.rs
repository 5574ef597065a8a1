//! The numbers of the SIMD instructions, which follow their prefix byte, and their encoding.

const PREFIX: u8 = 0xfd;

/// The forms of one operation for lanes of 8, 16, 32 and 64 bits.
#[derive(Clone, Copy)]
pub(super) struct Family([u16; 4]);

/// A form that does not exist. It is the number of `v128.load`, which is in no family.
const NONE: u16 = 0;

impl Family {
    pub fn at(self, lane_bits: u32) -> Option<u16> {
        let index = [8, 16, 32, 64].iter().position(|&bits| bits == lane_bits)?;
        Some(self.0[index]).filter(|&opcode| opcode != NONE)
    }

    /// The form of an operation that is known to have one.
    pub fn of(self, lane_bits: u32) -> u16 {
        self.at(lane_bits).expect("the instruction exists for this lane width")
    }
}

macro_rules! families {
    ($($(#[$doc:meta])* $name:ident = $forms:expr;)*) => { $($(#[$doc])* pub(super) const $name: Family = Family($forms);)* };
}

pub(super) const SHUFFLE: u16 = 0x0d;
pub(super) const SWIZZLE: u16 = 0x0e;
pub(super) const NOT: u16 = 0x4d;
pub(super) const AND: u16 = 0x4e;
pub(super) const AND_NOT: u16 = 0x4f;
pub(super) const OR: u16 = 0x50;
pub(super) const XOR: u16 = 0x51;
pub(super) const BITSELECT: u16 = 0x52;
pub(super) const ANY_TRUE: u16 = 0x53;
pub(super) const DEMOTE: u16 = 0x5e;
pub(super) const PROMOTE_LOW: u16 = 0x5f;
pub(super) const POPCNT: u16 = 0x62;
pub(super) const Q15_MULR_SAT: u16 = 0x82;
pub(super) const DOT: u16 = 0xba;

families! {
    SPLAT = [0x0f, 0x10, 0x11, 0x12];
    EXTRACT_S = [0x15, 0x18, NONE, NONE];
    EXTRACT = [0x16, 0x19, 0x1b, 0x1d];
    REPLACE = [0x17, 0x1a, 0x1c, 0x1e];
    EQ = [0x23, 0x2d, 0x37, 0xd6];
    NE = [0x24, 0x2e, 0x38, 0xd7];
    LT_S = [0x25, 0x2f, 0x39, 0xd8];
    LT_U = [0x26, 0x30, 0x3a, NONE];
    GT_S = [0x27, 0x31, 0x3b, 0xd9];
    GT_U = [0x28, 0x32, 0x3c, NONE];
    LE_S = [0x29, 0x33, 0x3d, 0xda];
    LE_U = [0x2a, 0x34, 0x3e, NONE];
    GE_S = [0x2b, 0x35, 0x3f, 0xdb];
    GE_U = [0x2c, 0x36, 0x40, NONE];
    ABS = [0x60, 0x80, 0xa0, 0xc0];
    NEG = [0x61, 0x81, 0xa1, 0xc1];
    ALL_TRUE = [0x63, 0x83, 0xa3, 0xc3];
    BITMASK = [0x64, 0x84, 0xa4, 0xc4];
    SHL = [0x6b, 0x8b, 0xab, 0xcb];
    SHR_S = [0x6c, 0x8c, 0xac, 0xcc];
    SHR_U = [0x6d, 0x8d, 0xad, 0xcd];
    ADD = [0x6e, 0x8e, 0xae, 0xce];
    ADD_SAT_S = [0x6f, 0x8f, NONE, NONE];
    ADD_SAT_U = [0x70, 0x90, NONE, NONE];
    SUB = [0x71, 0x91, 0xb1, 0xd1];
    SUB_SAT_S = [0x72, 0x92, NONE, NONE];
    SUB_SAT_U = [0x73, 0x93, NONE, NONE];
    MUL = [NONE, 0x95, 0xb5, 0xd5];
    MIN_S = [0x76, 0x96, 0xb6, NONE];
    MIN_U = [0x77, 0x97, 0xb7, NONE];
    MAX_S = [0x78, 0x98, 0xb8, NONE];
    MAX_U = [0x79, 0x99, 0xb9, NONE];
    AVGR_U = [0x7b, 0x9b, NONE, NONE];

    // Those that change the lane width go by the width of their result.
    NARROW_S = [0x65, 0x85, NONE, NONE];
    NARROW_U = [0x66, 0x86, NONE, NONE];
    EXTADD_PAIRWISE_S = [NONE, 0x7c, 0x7e, NONE];
    EXTADD_PAIRWISE_U = [NONE, 0x7d, 0x7f, NONE];
    /// The first of four: signed low, signed high, unsigned low and unsigned high.
    EXTEND = [NONE, 0x87, 0xa7, 0xc7];
    /// The first of four, in the order of [`EXTEND`].
    EXTMUL = [NONE, 0x9c, 0xbc, 0xdc];

    F_SPLAT = [NONE, NONE, 0x13, 0x14];
    F_EXTRACT = [NONE, NONE, 0x1f, 0x21];
    F_REPLACE = [NONE, NONE, 0x20, 0x22];
    F_EQ = [NONE, NONE, 0x41, 0x47];
    F_NE = [NONE, NONE, 0x42, 0x48];
    F_LT = [NONE, NONE, 0x43, 0x49];
    F_GT = [NONE, NONE, 0x44, 0x4a];
    F_LE = [NONE, NONE, 0x45, 0x4b];
    F_GE = [NONE, NONE, 0x46, 0x4c];
    F_CEIL = [NONE, NONE, 0x67, 0x74];
    F_FLOOR = [NONE, NONE, 0x68, 0x75];
    F_TRUNC = [NONE, NONE, 0x69, 0x7a];
    F_NEAREST = [NONE, NONE, 0x6a, 0x94];
    F_ABS = [NONE, NONE, 0xe0, 0xec];
    F_NEG = [NONE, NONE, 0xe1, 0xed];
    F_SQRT = [NONE, NONE, 0xe3, 0xef];
    F_ADD = [NONE, NONE, 0xe4, 0xf0];
    F_SUB = [NONE, NONE, 0xe5, 0xf1];
    F_MUL = [NONE, NONE, 0xe6, 0xf2];
    F_DIV = [NONE, NONE, 0xe7, 0xf3];
    F_MIN = [NONE, NONE, 0xe8, 0xf4];
    F_MAX = [NONE, NONE, 0xe9, 0xf5];
    F_PMIN = [NONE, NONE, 0xea, 0xf6];
    F_PMAX = [NONE, NONE, 0xeb, 0xf7];

    // Conversions between `i32` and floating point go by the width of the latter.
    TRUNC_SAT_S = [NONE, NONE, 0xf8, 0xfc];
    TRUNC_SAT_U = [NONE, NONE, 0xf9, 0xfd];
    CONVERT_S = [NONE, NONE, 0xfa, 0xfe];
    CONVERT_U = [NONE, NONE, 0xfb, 0xff];
}

/// The relaxed instructions by their intrinsic's name after `wasm.relaxed`, with their number of operands. They go by
/// the lane width of their first operand.
pub(super) const RELAXED: &[(&str, usize, Family)] = &[
    (".swizzle", 2, Family([0x100, NONE, NONE, NONE])),
    (".trunc.signed", 1, Family([NONE, NONE, 0x101, 0x103])),
    (".trunc.unsigned", 1, Family([NONE, NONE, 0x102, 0x104])),
    (".madd", 3, Family([NONE, NONE, 0x105, 0x107])),
    (".nmadd", 3, Family([NONE, NONE, 0x106, 0x108])),
    (".laneselect", 3, Family([0x109, 0x10a, 0x10b, 0x10c])),
    (".min", 2, Family([NONE, NONE, 0x10d, 0x10f])),
    (".max", 2, Family([NONE, NONE, 0x10e, 0x110])),
    (".q15mulr.signed", 2, Family([NONE, 0x111, NONE, NONE])),
    (".dot.i8x16.i7x16.signed", 2, Family([0x112, NONE, NONE, NONE])),
    (".dot.i8x16.i7x16.add.signed", 3, Family([0x113, NONE, NONE, NONE])),
];

/// Appends an instruction. The immediate is a lane, or for a shuffle an index into `shuffles`.
pub(in crate::legalize) fn encode(opcode: u16, immediate: u32, shuffles: &[[u8; 16]], out: &mut Vec<u8>) {
    out.push(PREFIX);
    crate::code::unsigned_leb(out, opcode.into());
    if opcode == SHUFFLE {
        out.extend(shuffles[immediate as usize]);
    } else if (EXTRACT_S.of(8)..=F_REPLACE.of(64)).contains(&opcode) {
        out.push(immediate as u8);
    }
}

/// The bytes of a lane, if the instruction is in one of these families.
fn lane_bytes(families: &[Family], opcode: u16) -> Option<u32> {
    [1, 2, 4, 8].into_iter().find(|bytes| families.iter().any(|family| family.at(8 * bytes) == Some(opcode)))
}

/// The bytes of the lane that this instruction reads, if it reads one.
pub(crate) fn extracted_bytes(opcode: u16) -> Option<u32> {
    lane_bytes(&[EXTRACT, EXTRACT_S, F_EXTRACT], opcode)
}

/// The bytes of the lane that this instruction replaces, if it replaces one.
pub(crate) fn replaced_bytes(opcode: u16) -> Option<u32> {
    lane_bytes(&[REPLACE, F_REPLACE], opcode)
}

/// The load that does the work of this instruction too, if it is a splat, and the bytes that it reads.
pub(crate) fn splatting_load(opcode: u16) -> Option<(u8, u32)> {
    const LOAD8_SPLAT: u8 = 0x07;
    lane_bytes(&[SPLAT, F_SPLAT], opcode).map(|bytes| (LOAD8_SPLAT + bytes.ilog2() as u8, bytes))
}

/// The load of eight bytes that does the work of this instruction too, if it extends the low half of a register.
pub(crate) fn extending_load(opcode: u16) -> Option<u8> {
    const LOAD8X8_S: u8 = 0x01;
    let mut forms = [16, 32, 64].into_iter().flat_map(|bits| [EXTEND.of(bits), EXTEND.of(bits) + 2]);
    Some(LOAD8X8_S + forms.position(|form| form == opcode)? as u8)
}
