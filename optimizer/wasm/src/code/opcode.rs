//! The opcodes that the code generator names, and what it knows about them.

pub const UNREACHABLE: u8 = 0x00;
pub const ELSE: u8 = 0x05;
pub const THROW_REF: u8 = 0x0a;
pub const END: u8 = 0x0b;
pub const RETURN: u8 = 0x0f;
pub const DROP: u8 = 0x1a;
pub const SELECT: u8 = 0x1b;

/// Whole loads and stores follow in the order of `ValType`, and narrow ones by size, the signed before the unsigned.
pub const I32_LOAD: u8 = 0x28;
pub const I32_LOAD8_S: u8 = 0x2c;
pub const I64_LOAD8_S: u8 = 0x30;
pub const I32_STORE: u8 = 0x36;
pub const I32_STORE8: u8 = 0x3a;
pub const I64_STORE8: u8 = 0x3c;
/// These two follow the SIMD prefix; they are below every other load and store.
pub const V128_LOAD: u8 = 0x00;
pub const V128_STORE: u8 = 0x0b;
/// So do these, which are above every other. The wider forms follow each.
pub const V128_LOAD8_LANE: u8 = 0x54;
pub const V128_STORE8_LANE: u8 = 0x58;
pub const V128_LOAD32_ZERO: u8 = 0x5c;

pub const I32_EQZ: u8 = 0x45;
pub const I64_EQZ: u8 = 0x50;
pub const I32_WRAP_I64: u8 = 0xa7;
pub const I64_EXTEND_I32_S: u8 = 0xac;
pub const I64_EXTEND_I32_U: u8 = 0xad;
pub const F32_DEMOTE_F64: u8 = 0xb6;
pub const F64_PROMOTE_F32: u8 = 0xbb;
pub const I32_REINTERPRET_F32: u8 = 0xbc;
pub const I64_REINTERPRET_F64: u8 = 0xbd;
pub const F32_REINTERPRET_I32: u8 = 0xbe;
pub const F64_REINTERPRET_I64: u8 = 0xbf;
pub const I32_EXTEND8_S: u8 = 0xc0;
pub const I32_EXTEND16_S: u8 = 0xc1;
pub const I64_EXTEND8_S: u8 = 0xc2;
pub const I64_EXTEND16_S: u8 = 0xc3;
pub const I64_EXTEND32_S: u8 = 0xc4;

/// An operation that exists at 32 and at 64 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pair(pub u8, pub u8);

impl Pair {
    pub fn at(self, wide: bool) -> u8 {
        if wide { self.1 } else { self.0 }
    }
}

pub const EQZ: Pair = Pair(0x45, 0x50);
pub const EQ: Pair = Pair(0x46, 0x51);
pub const NE: Pair = Pair(0x47, 0x52);
pub const LT_S: Pair = Pair(0x48, 0x53);
pub const LT_U: Pair = Pair(0x49, 0x54);
pub const GT_S: Pair = Pair(0x4a, 0x55);
pub const GT_U: Pair = Pair(0x4b, 0x56);
pub const LE_S: Pair = Pair(0x4c, 0x57);
pub const LE_U: Pair = Pair(0x4d, 0x58);
pub const GE_S: Pair = Pair(0x4e, 0x59);
pub const GE_U: Pair = Pair(0x4f, 0x5a);
pub const CLZ: Pair = Pair(0x67, 0x79);
pub const CTZ: Pair = Pair(0x68, 0x7a);
pub const POPCNT: Pair = Pair(0x69, 0x7b);
pub const ADD: Pair = Pair(0x6a, 0x7c);
pub const SUB: Pair = Pair(0x6b, 0x7d);
pub const MUL: Pair = Pair(0x6c, 0x7e);
pub const DIV_S: Pair = Pair(0x6d, 0x7f);
pub const DIV_U: Pair = Pair(0x6e, 0x80);
pub const REM_S: Pair = Pair(0x6f, 0x81);
pub const REM_U: Pair = Pair(0x70, 0x82);
pub const AND: Pair = Pair(0x71, 0x83);
pub const OR: Pair = Pair(0x72, 0x84);
pub const XOR: Pair = Pair(0x73, 0x85);
pub const SHL: Pair = Pair(0x74, 0x86);
pub const SHR_S: Pair = Pair(0x75, 0x87);
pub const SHR_U: Pair = Pair(0x76, 0x88);
pub const ROTL: Pair = Pair(0x77, 0x89);
pub const ROTR: Pair = Pair(0x78, 0x8a);
pub const F_EQ: Pair = Pair(0x5b, 0x61);
pub const F_NE: Pair = Pair(0x5c, 0x62);
pub const F_LT: Pair = Pair(0x5d, 0x63);
pub const F_GT: Pair = Pair(0x5e, 0x64);
pub const F_LE: Pair = Pair(0x5f, 0x65);
pub const F_GE: Pair = Pair(0x60, 0x66);
pub const F_ABS: Pair = Pair(0x8b, 0x99);
pub const F_NEG: Pair = Pair(0x8c, 0x9a);
pub const F_CEIL: Pair = Pair(0x8d, 0x9b);
pub const F_FLOOR: Pair = Pair(0x8e, 0x9c);
pub const F_TRUNC: Pair = Pair(0x8f, 0x9d);
pub const F_NEAREST: Pair = Pair(0x90, 0x9e);
pub const F_SQRT: Pair = Pair(0x91, 0x9f);
pub const F_ADD: Pair = Pair(0x92, 0xa0);
pub const F_SUB: Pair = Pair(0x93, 0xa1);
pub const F_MUL: Pair = Pair(0x94, 0xa2);
pub const F_DIV: Pair = Pair(0x95, 0xa3);
pub const F_MIN: Pair = Pair(0x96, 0xa4);
pub const F_MAX: Pair = Pair(0x97, 0xa5);
pub const F_COPYSIGN: Pair = Pair(0x98, 0xa6);
/// Conversions from a signed `i32`. Those from unsigned and from `i64` follow each.
pub const F_CONVERT: Pair = Pair(0xb2, 0xb7);
/// Trapping conversions from `f32` to a signed integer. Those to unsigned and from `f64` follow each.
pub const TRUNC_F: Pair = Pair(0xa8, 0xae);

/// Whether the opcode compares two numbers.
pub fn is_comparison(opcode: u8) -> bool {
    (EQ.0..=F_GE.1).contains(&opcode) && opcode != I64_EQZ
}

/// How many values an instruction of one byte takes from the stack, and how many it leaves.
pub fn arity(opcode: u8) -> (u16, u16) {
    let within = |first: Pair, last: Pair| (first.0..=last.0).contains(&opcode) || (first.1..=last.1).contains(&opcode);
    match opcode {
        DROP | THROW_REF => (1, 0),
        SELECT => (3, 1),
        ..I32_EQZ => (0, 0),
        _ if is_comparison(opcode) || within(ADD, ROTR) || within(F_ADD, F_COPYSIGN) => (2, 1),
        _ => (1, 1),
    }
}

/// A map between opcodes that is its own inverse.
type Involution = [u8; 256];

const fn involution(pairs: &[(Pair, Pair)]) -> Involution {
    let mut table = [0; 256];
    let mut index = 0;
    while index < pairs.len() {
        let (a, b) = pairs[index];
        (table[a.0 as usize], table[b.0 as usize]) = (b.0, a.0);
        (table[a.1 as usize], table[b.1 as usize]) = (b.1, a.1);
        index += 1;
    }
    table
}

/// The comparison with the opposite result. Orderings of floats have none, because of NaN.
pub fn negated(opcode: u8) -> Option<u8> {
    const TABLE: Involution =
        involution(&[(EQ, NE), (LT_S, GE_S), (LT_U, GE_U), (GT_S, LE_S), (GT_U, LE_U), (F_EQ, F_NE)]);
    Some(TABLE[opcode as usize]).filter(|&other| other != 0)
}

/// The operation that gives the same result with its two operands exchanged.
pub fn mirrored(opcode: u8) -> Option<u8> {
    #[rustfmt::skip]
    const TABLE: Involution = involution(&[
        (EQ, EQ), (NE, NE), (LT_S, GT_S), (LT_U, GT_U), (LE_S, GE_S), (LE_U, GE_U),
        (ADD, ADD), (MUL, MUL), (AND, AND), (OR, OR), (XOR, XOR),
        (F_EQ, F_EQ), (F_NE, F_NE), (F_LT, F_GT), (F_LE, F_GE), (F_ADD, F_ADD), (F_MUL, F_MUL),
    ]);
    Some(TABLE[opcode as usize]).filter(|&other| other != 0)
}
