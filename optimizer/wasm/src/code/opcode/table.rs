//! The table of opcodes: each one's name, encoding, class and feature.

use super::Immediate::{Lane, Memory, MemoryAndLane, Own, Vector, Zeros};
use super::{ATOMIC, CORE, Class, Family, Gives, MISC, Opcode, Pair, Row, SIMD};
use crate::Features;

/// Declares a constant for each line, and `ROWS` with all that they state.
macro_rules! opcodes {
    ($($page:ident, $feature:expr => {$(
        $(#[$doc:meta])* $name:ident: $ty:ident $(from $narrowest:literal)? = $class:ident $($text:literal $code:literal),+;
    )*})*) => {
        $($($(#[$doc])* pub const $name: $ty = $ty::new($($narrowest,)? &[$(Opcode($page.first + $code)),+]);)*)*

        pub(in crate::code::opcode) const ROWS: &[Row] =
            &[$($($(Row { name: $text, page: $page, code: $code, class: $class, feature: $feature },)+)*)*];
    };
}

pub(super) const STATEMENT: Class = Class(0, Gives::Nothing, Zeros(0));
const CONSUMER: Class = Class(1, Gives::Nothing, Zeros(0));
const CONTROL: Class = Class(0, Gives::Nothing, Own);
const CONTROL_ON_VALUE: Class = Class(1, Gives::Nothing, Own);
const READ: Class = Class(0, Gives::Any, Own);
const WRITE: Class = Class(1, Gives::Nothing, Own);
const PASS_ON: Class = Class(1, Gives::Any, Own);
const CHOICE: Class = Class(3, Gives::Any, Zeros(0));
const NUMBER: Class = Class(0, Gives::Named, Own);
const UNARY: Class = Class(1, Gives::Named, Zeros(0));
const BINARY: Class = Class(2, Gives::Named, Zeros(0));
const TERNARY: Class = Class(3, Gives::Named, Zeros(0));
const TEST: Class = Class(1, Gives::I32, Zeros(0));
const COMPARISON: Class = Class(2, Gives::I32, Zeros(0));
const LOADING: Class = Class(1, Gives::Named, Memory);
const STORING: Class = Class(2, Gives::Nothing, Memory);
const SIZING: Class = Class(0, Gives::I32, Zeros(1));
const GROWING: Class = Class(1, Gives::I32, Zeros(1));
const COPYING: Class = Class(3, Gives::Nothing, Zeros(2));
const FILLING: Class = Class(3, Gives::Nothing, Zeros(1));
const BARRIER: Class = Class(0, Gives::Nothing, Zeros(1));
const MODIFYING: Class = Class(2, Gives::Named, Memory);
const EXCHANGING: Class = Class(3, Gives::Named, Memory);
const NOTIFYING: Class = Class(2, Gives::I32, Memory);
const WAITING: Class = Class(3, Gives::I32, Memory);
const TYPED_CHOICE: Class = Class(3, Gives::Any, Own);
const SETTING: Class = Class(2, Gives::Nothing, Own);
const TABLE_SIZING: Class = Class(0, Gives::I32, Own);
const TABLE_GROWING: Class = Class(2, Gives::I32, Own);
const TABLE_FILLING: Class = Class(3, Gives::Nothing, Own);

opcodes! {
    CORE, Features::empty() => {
        UNREACHABLE: Opcode = STATEMENT "unreachable" 0x00;
        ELSE: Opcode = STATEMENT "else" 0x05;
        END: Opcode = STATEMENT "end" 0x0b;
        RETURN: Opcode = STATEMENT "return" 0x0f;
        BLOCK: Opcode = CONTROL "block" 0x02;
        LOOP: Opcode = CONTROL "loop" 0x03;
        BR: Opcode = CONTROL "br" 0x0c;
        CALL: Opcode = CONTROL "call" 0x10;
        CALL_INDIRECT: Opcode = CONTROL "call_indirect" 0x11;
        IF: Opcode = CONTROL_ON_VALUE "if" 0x04;
        BR_IF: Opcode = CONTROL_ON_VALUE "br_if" 0x0d;
        BR_TABLE: Opcode = CONTROL_ON_VALUE "br_table" 0x0e;
        DROP: Opcode = CONSUMER "drop" 0x1a;
        SELECT: Opcode = CHOICE "select" 0x1b;
        LOCAL_GET: Opcode = READ "local.get" 0x20;
        LOCAL_SET: Opcode = WRITE "local.set" 0x21;
        LOCAL_TEE: Opcode = PASS_ON "local.tee" 0x22;
        GLOBAL_GET: Opcode = READ "global.get" 0x23;
        GLOBAL_SET: Opcode = WRITE "global.set" 0x24;

        LOAD: Pair = LOADING "i32.load" 0x28, "i64.load" 0x29;
        F_LOAD: Pair = LOADING "f32.load" 0x2a, "f64.load" 0x2b;
        I32_LOAD_S: Family from 8 = LOADING "i32.load8_s" 0x2c, "i32.load16_s" 0x2e;
        I32_LOAD_U: Family from 8 = LOADING "i32.load8_u" 0x2d, "i32.load16_u" 0x2f;
        I64_LOAD_S: Family from 8 = LOADING "i64.load8_s" 0x30, "i64.load16_s" 0x32, "i64.load32_s" 0x34;
        I64_LOAD_U: Family from 8 = LOADING "i64.load8_u" 0x31, "i64.load16_u" 0x33, "i64.load32_u" 0x35;
        STORE: Pair = STORING "i32.store" 0x36, "i64.store" 0x37;
        F_STORE: Pair = STORING "f32.store" 0x38, "f64.store" 0x39;
        I32_STORE_LOW: Family from 8 = STORING "i32.store8" 0x3a, "i32.store16" 0x3b;
        I64_STORE_LOW: Family from 8 = STORING "i64.store8" 0x3c, "i64.store16" 0x3d, "i64.store32" 0x3e;
        MEMORY_SIZE: Opcode = SIZING "memory.size" 0x3f;
        MEMORY_GROW: Opcode = GROWING "memory.grow" 0x40;

        CONST: Pair = NUMBER "i32.const" 0x41, "i64.const" 0x42;
        EQZ: Pair = TEST "i32.eqz" 0x45, "i64.eqz" 0x50;
        EQ: Pair = COMPARISON "i32.eq" 0x46, "i64.eq" 0x51;
        NE: Pair = COMPARISON "i32.ne" 0x47, "i64.ne" 0x52;
        LT_S: Pair = COMPARISON "i32.lt_s" 0x48, "i64.lt_s" 0x53;
        LT_U: Pair = COMPARISON "i32.lt_u" 0x49, "i64.lt_u" 0x54;
        GT_S: Pair = COMPARISON "i32.gt_s" 0x4a, "i64.gt_s" 0x55;
        GT_U: Pair = COMPARISON "i32.gt_u" 0x4b, "i64.gt_u" 0x56;
        LE_S: Pair = COMPARISON "i32.le_s" 0x4c, "i64.le_s" 0x57;
        LE_U: Pair = COMPARISON "i32.le_u" 0x4d, "i64.le_u" 0x58;
        GE_S: Pair = COMPARISON "i32.ge_s" 0x4e, "i64.ge_s" 0x59;
        GE_U: Pair = COMPARISON "i32.ge_u" 0x4f, "i64.ge_u" 0x5a;
        CLZ: Pair = UNARY "i32.clz" 0x67, "i64.clz" 0x79;
        CTZ: Pair = UNARY "i32.ctz" 0x68, "i64.ctz" 0x7a;
        POPCNT: Pair = UNARY "i32.popcnt" 0x69, "i64.popcnt" 0x7b;
        ADD: Pair = BINARY "i32.add" 0x6a, "i64.add" 0x7c;
        SUB: Pair = BINARY "i32.sub" 0x6b, "i64.sub" 0x7d;
        MUL: Pair = BINARY "i32.mul" 0x6c, "i64.mul" 0x7e;
        DIV_S: Pair = BINARY "i32.div_s" 0x6d, "i64.div_s" 0x7f;
        DIV_U: Pair = BINARY "i32.div_u" 0x6e, "i64.div_u" 0x80;
        REM_S: Pair = BINARY "i32.rem_s" 0x6f, "i64.rem_s" 0x81;
        REM_U: Pair = BINARY "i32.rem_u" 0x70, "i64.rem_u" 0x82;
        AND: Pair = BINARY "i32.and" 0x71, "i64.and" 0x83;
        OR: Pair = BINARY "i32.or" 0x72, "i64.or" 0x84;
        XOR: Pair = BINARY "i32.xor" 0x73, "i64.xor" 0x85;
        SHL: Pair = BINARY "i32.shl" 0x74, "i64.shl" 0x86;
        SHR_S: Pair = BINARY "i32.shr_s" 0x75, "i64.shr_s" 0x87;
        SHR_U: Pair = BINARY "i32.shr_u" 0x76, "i64.shr_u" 0x88;
        ROTL: Pair = BINARY "i32.rotl" 0x77, "i64.rotl" 0x89;
        ROTR: Pair = BINARY "i32.rotr" 0x78, "i64.rotr" 0x8a;

        F_CONST: Pair = NUMBER "f32.const" 0x43, "f64.const" 0x44;
        F_EQ: Pair = COMPARISON "f32.eq" 0x5b, "f64.eq" 0x61;
        F_NE: Pair = COMPARISON "f32.ne" 0x5c, "f64.ne" 0x62;
        F_LT: Pair = COMPARISON "f32.lt" 0x5d, "f64.lt" 0x63;
        F_GT: Pair = COMPARISON "f32.gt" 0x5e, "f64.gt" 0x64;
        F_LE: Pair = COMPARISON "f32.le" 0x5f, "f64.le" 0x65;
        F_GE: Pair = COMPARISON "f32.ge" 0x60, "f64.ge" 0x66;
        F_ABS: Pair = UNARY "f32.abs" 0x8b, "f64.abs" 0x99;
        F_NEG: Pair = UNARY "f32.neg" 0x8c, "f64.neg" 0x9a;
        F_CEIL: Pair = UNARY "f32.ceil" 0x8d, "f64.ceil" 0x9b;
        F_FLOOR: Pair = UNARY "f32.floor" 0x8e, "f64.floor" 0x9c;
        F_TRUNC: Pair = UNARY "f32.trunc" 0x8f, "f64.trunc" 0x9d;
        F_NEAREST: Pair = UNARY "f32.nearest" 0x90, "f64.nearest" 0x9e;
        F_SQRT: Pair = UNARY "f32.sqrt" 0x91, "f64.sqrt" 0x9f;
        F_ADD: Pair = BINARY "f32.add" 0x92, "f64.add" 0xa0;
        F_SUB: Pair = BINARY "f32.sub" 0x93, "f64.sub" 0xa1;
        F_MUL: Pair = BINARY "f32.mul" 0x94, "f64.mul" 0xa2;
        F_DIV: Pair = BINARY "f32.div" 0x95, "f64.div" 0xa3;
        F_MIN: Pair = BINARY "f32.min" 0x96, "f64.min" 0xa4;
        F_MAX: Pair = BINARY "f32.max" 0x97, "f64.max" 0xa5;
        F_COPYSIGN: Pair = BINARY "f32.copysign" 0x98, "f64.copysign" 0xa6;

        I32_WRAP_I64: Opcode = UNARY "i32.wrap_i64" 0xa7;
        I64_EXTEND_I32_S: Opcode = UNARY "i64.extend_i32_s" 0xac;
        I64_EXTEND_I32_U: Opcode = UNARY "i64.extend_i32_u" 0xad;
        F32_DEMOTE_F64: Opcode = UNARY "f32.demote_f64" 0xb6;
        F64_PROMOTE_F32: Opcode = UNARY "f64.promote_f32" 0xbb;
        TRUNC_F32_S: Pair = UNARY "i32.trunc_f32_s" 0xa8, "i64.trunc_f32_s" 0xae;
        TRUNC_F32_U: Pair = UNARY "i32.trunc_f32_u" 0xa9, "i64.trunc_f32_u" 0xaf;
        TRUNC_F64_S: Pair = UNARY "i32.trunc_f64_s" 0xaa, "i64.trunc_f64_s" 0xb0;
        TRUNC_F64_U: Pair = UNARY "i32.trunc_f64_u" 0xab, "i64.trunc_f64_u" 0xb1;
        CONVERT_I32_S: Pair = UNARY "f32.convert_i32_s" 0xb2, "f64.convert_i32_s" 0xb7;
        CONVERT_I32_U: Pair = UNARY "f32.convert_i32_u" 0xb3, "f64.convert_i32_u" 0xb8;
        CONVERT_I64_S: Pair = UNARY "f32.convert_i64_s" 0xb4, "f64.convert_i64_s" 0xb9;
        CONVERT_I64_U: Pair = UNARY "f32.convert_i64_u" 0xb5, "f64.convert_i64_u" 0xba;
        I32_REINTERPRET_F32: Opcode = UNARY "i32.reinterpret_f32" 0xbc;
        I64_REINTERPRET_F64: Opcode = UNARY "i64.reinterpret_f64" 0xbd;
        F32_REINTERPRET_I32: Opcode = UNARY "f32.reinterpret_i32" 0xbe;
        F64_REINTERPRET_I64: Opcode = UNARY "f64.reinterpret_i64" 0xbf;
    }
    CORE, Features::SIGN_EXT => {
        I32_EXTEND_S: Family from 8 = UNARY "i32.extend8_s" 0xc0, "i32.extend16_s" 0xc1;
        I64_EXTEND_S: Family from 8 = UNARY "i64.extend8_s" 0xc2, "i64.extend16_s" 0xc3, "i64.extend32_s" 0xc4;
    }
    CORE, Features::TAIL_CALL => {
        RETURN_CALL: Opcode = CONTROL "return_call" 0x12;
        RETURN_CALL_INDIRECT: Opcode = CONTROL "return_call_indirect" 0x13;
    }
    CORE, Features::EXCEPTION_HANDLING => {
        TRY: Opcode = CONTROL "try" 0x06;
        CATCH: Opcode = CONTROL "catch" 0x07;
        THROW: Opcode = CONTROL_ON_VALUE "throw" 0x08;
        RETHROW: Opcode = CONTROL "rethrow" 0x09;
        THROW_REF: Opcode = CONSUMER "throw_ref" 0x0a;
        CATCH_ALL: Opcode = STATEMENT "catch_all" 0x19;
        TRY_TABLE: Opcode = CONTROL "try_table" 0x1f;
    }
    CORE, Features::REFERENCE_TYPES => {
        TYPED_SELECT: Opcode = TYPED_CHOICE "select" 0x1c;
        TABLE_GET: Opcode = PASS_ON "table.get" 0x25;
        TABLE_SET: Opcode = SETTING "table.set" 0x26;
        REF_NULL: Opcode = READ "ref.null" 0xd0;
        REF_IS_NULL: Opcode = TEST "ref.is_null" 0xd1;
    }
    MISC, Features::REFERENCE_TYPES => {
        TABLE_GROW: Opcode = TABLE_GROWING "table.grow" 0x0f;
        TABLE_SIZE: Opcode = TABLE_SIZING "table.size" 0x10;
        TABLE_FILL: Opcode = TABLE_FILLING "table.fill" 0x11;
    }
    MISC, Features::BULK_MEMORY => {
        TABLE_COPY: Opcode = TABLE_FILLING "table.copy" 0x0e;
    }
    MISC, Features::NONTRAPPING_FPTOINT => {
        TRUNC_SAT_F32_S: Pair = UNARY "i32.trunc_sat_f32_s" 0x00, "i64.trunc_sat_f32_s" 0x04;
        TRUNC_SAT_F32_U: Pair = UNARY "i32.trunc_sat_f32_u" 0x01, "i64.trunc_sat_f32_u" 0x05;
        TRUNC_SAT_F64_S: Pair = UNARY "i32.trunc_sat_f64_s" 0x02, "i64.trunc_sat_f64_s" 0x06;
        TRUNC_SAT_F64_U: Pair = UNARY "i32.trunc_sat_f64_u" 0x03, "i64.trunc_sat_f64_u" 0x07;
    }
    MISC, Features::BULK_MEMORY_OPT => {
        MEMORY_COPY: Opcode = COPYING "memory.copy" 0x0a;
        MEMORY_FILL: Opcode = FILLING "memory.fill" 0x0b;
    }
    ATOMIC, Features::ATOMICS => {
        ATOMIC_NOTIFY: Opcode = NOTIFYING "memory.atomic.notify" 0x00;
        ATOMIC_WAIT: Pair = WAITING "memory.atomic.wait32" 0x01, "memory.atomic.wait64" 0x02;
        ATOMIC_FENCE: Opcode = BARRIER "atomic.fence" 0x03;
        ATOMIC_LOAD: Family from 8 = LOADING
            "i32.atomic.load8_u" 0x12, "i32.atomic.load16_u" 0x13, "i32.atomic.load" 0x10, "i64.atomic.load" 0x11;
        ATOMIC_STORE: Family from 8 = STORING
            "i32.atomic.store8" 0x19, "i32.atomic.store16" 0x1a, "i32.atomic.store" 0x17, "i64.atomic.store" 0x18;
        ATOMIC_ADD: Family from 8 = MODIFYING
            "i32.atomic.rmw8.add_u" 0x20, "i32.atomic.rmw16.add_u" 0x21, "i32.atomic.rmw.add" 0x1e,
            "i64.atomic.rmw.add" 0x1f;
        ATOMIC_SUB: Family from 8 = MODIFYING
            "i32.atomic.rmw8.sub_u" 0x27, "i32.atomic.rmw16.sub_u" 0x28, "i32.atomic.rmw.sub" 0x25,
            "i64.atomic.rmw.sub" 0x26;
        ATOMIC_AND: Family from 8 = MODIFYING
            "i32.atomic.rmw8.and_u" 0x2e, "i32.atomic.rmw16.and_u" 0x2f, "i32.atomic.rmw.and" 0x2c,
            "i64.atomic.rmw.and" 0x2d;
        ATOMIC_OR: Family from 8 = MODIFYING
            "i32.atomic.rmw8.or_u" 0x35, "i32.atomic.rmw16.or_u" 0x36, "i32.atomic.rmw.or" 0x33,
            "i64.atomic.rmw.or" 0x34;
        ATOMIC_XOR: Family from 8 = MODIFYING
            "i32.atomic.rmw8.xor_u" 0x3c, "i32.atomic.rmw16.xor_u" 0x3d, "i32.atomic.rmw.xor" 0x3a,
            "i64.atomic.rmw.xor" 0x3b;
        ATOMIC_XCHG: Family from 8 = MODIFYING
            "i32.atomic.rmw8.xchg_u" 0x43, "i32.atomic.rmw16.xchg_u" 0x44, "i32.atomic.rmw.xchg" 0x41,
            "i64.atomic.rmw.xchg" 0x42;
        ATOMIC_CMPXCHG: Family from 8 = EXCHANGING
            "i32.atomic.rmw8.cmpxchg_u" 0x4a, "i32.atomic.rmw16.cmpxchg_u" 0x4b, "i32.atomic.rmw.cmpxchg" 0x48,
            "i64.atomic.rmw.cmpxchg" 0x49;
    }
}

/// The comparisons with opposite results. Orderings of floats have none, because of NaN.
pub(super) const NEGATIONS: &[(Pair, Pair)] =
    &[(EQ, NE), (LT_S, GE_S), (LT_U, GE_U), (GT_S, LE_S), (GT_U, LE_U), (F_EQ, F_NE)];

/// The operations that give the same result when the second has the operands of the first exchanged.
#[rustfmt::skip]
pub(super) const COMMUTATIONS: &[(Pair, Pair)] = &[
    (EQ, EQ), (NE, NE), (LT_S, GT_S), (LT_U, GT_U), (LE_S, GE_S), (LE_U, GE_U),
    (ADD, ADD), (MUL, MUL), (AND, AND), (OR, OR), (XOR, XOR),
    (F_EQ, F_EQ), (F_NE, F_NE), (F_LT, F_GT), (F_LE, F_GE), (F_ADD, F_ADD), (F_MUL, F_MUL),
];

/// The instructions on `v128`. A family goes by the width of its lanes.
pub mod simd {
    use super::*;

    const CONSTANT: Class = Class(0, Gives::Named, Vector);
    const SHUFFLING: Class = Class(2, Gives::Named, Vector);
    const EXTRACTING: Class = Class(1, Gives::Lane, Lane);
    const REPLACING: Class = Class(2, Gives::Named, Lane);
    const LOADING_LANE: Class = Class(2, Gives::Named, MemoryAndLane);
    const STORING_LANE: Class = Class(2, Gives::Nothing, MemoryAndLane);

    opcodes! {
        SIMD, Features::SIMD128 => {
            LOAD: Opcode = LOADING "v128.load" 0x00;
            STORE: Opcode = STORING "v128.store" 0x0b;
            LOAD_EXTEND_S: Family from 16 = LOADING
                "v128.load8x8_s" 0x01, "v128.load16x4_s" 0x03, "v128.load32x2_s" 0x05;
            LOAD_EXTEND_U: Family from 16 = LOADING
                "v128.load8x8_u" 0x02, "v128.load16x4_u" 0x04, "v128.load32x2_u" 0x06;
            LOAD_SPLAT: Family from 8 = LOADING
                "v128.load8_splat" 0x07, "v128.load16_splat" 0x08, "v128.load32_splat" 0x09, "v128.load64_splat" 0x0a;
            LOAD_ZERO: Family from 32 = LOADING "v128.load32_zero" 0x5c, "v128.load64_zero" 0x5d;
            LOAD_LANE: Family from 8 = LOADING_LANE
                "v128.load8_lane" 0x54, "v128.load16_lane" 0x55, "v128.load32_lane" 0x56, "v128.load64_lane" 0x57;
            STORE_LANE: Family from 8 = STORING_LANE
                "v128.store8_lane" 0x58, "v128.store16_lane" 0x59, "v128.store32_lane" 0x5a, "v128.store64_lane" 0x5b;

            CONST: Opcode = CONSTANT "v128.const" 0x0c;
            SHUFFLE: Opcode = SHUFFLING "i8x16.shuffle" 0x0d;
            SWIZZLE: Opcode = BINARY "i8x16.swizzle" 0x0e;
            NOT: Opcode = UNARY "v128.not" 0x4d;
            AND: Opcode = BINARY "v128.and" 0x4e;
            AND_NOT: Opcode = BINARY "v128.andnot" 0x4f;
            OR: Opcode = BINARY "v128.or" 0x50;
            XOR: Opcode = BINARY "v128.xor" 0x51;
            BITSELECT: Opcode = TERNARY "v128.bitselect" 0x52;
            ANY_TRUE: Opcode = TEST "v128.any_true" 0x53;
            DEMOTE: Opcode = UNARY "f32x4.demote_f64x2_zero" 0x5e;
            PROMOTE_LOW: Opcode = UNARY "f64x2.promote_low_f32x4" 0x5f;
            POPCNT: Opcode = UNARY "i8x16.popcnt" 0x62;
            Q15_MULR_SAT: Opcode = BINARY "i16x8.q15mulr_sat_s" 0x82;
            DOT: Opcode = BINARY "i32x4.dot_i16x8_s" 0xba;

            SPLAT: Family from 8 = UNARY "i8x16.splat" 0x0f, "i16x8.splat" 0x10, "i32x4.splat" 0x11, "i64x2.splat" 0x12;
            EXTRACT_S: Family from 8 = EXTRACTING "i8x16.extract_lane_s" 0x15, "i16x8.extract_lane_s" 0x18;
            EXTRACT: Family from 8 = EXTRACTING
                "i8x16.extract_lane_u" 0x16, "i16x8.extract_lane_u" 0x19, "i32x4.extract_lane" 0x1b,
                "i64x2.extract_lane" 0x1d;
            REPLACE: Family from 8 = REPLACING
                "i8x16.replace_lane" 0x17, "i16x8.replace_lane" 0x1a, "i32x4.replace_lane" 0x1c,
                "i64x2.replace_lane" 0x1e;
            EQ: Family from 8 = BINARY "i8x16.eq" 0x23, "i16x8.eq" 0x2d, "i32x4.eq" 0x37, "i64x2.eq" 0xd6;
            NE: Family from 8 = BINARY "i8x16.ne" 0x24, "i16x8.ne" 0x2e, "i32x4.ne" 0x38, "i64x2.ne" 0xd7;
            LT_S: Family from 8 = BINARY "i8x16.lt_s" 0x25, "i16x8.lt_s" 0x2f, "i32x4.lt_s" 0x39, "i64x2.lt_s" 0xd8;
            LT_U: Family from 8 = BINARY "i8x16.lt_u" 0x26, "i16x8.lt_u" 0x30, "i32x4.lt_u" 0x3a;
            GT_S: Family from 8 = BINARY "i8x16.gt_s" 0x27, "i16x8.gt_s" 0x31, "i32x4.gt_s" 0x3b, "i64x2.gt_s" 0xd9;
            GT_U: Family from 8 = BINARY "i8x16.gt_u" 0x28, "i16x8.gt_u" 0x32, "i32x4.gt_u" 0x3c;
            LE_S: Family from 8 = BINARY "i8x16.le_s" 0x29, "i16x8.le_s" 0x33, "i32x4.le_s" 0x3d, "i64x2.le_s" 0xda;
            LE_U: Family from 8 = BINARY "i8x16.le_u" 0x2a, "i16x8.le_u" 0x34, "i32x4.le_u" 0x3e;
            GE_S: Family from 8 = BINARY "i8x16.ge_s" 0x2b, "i16x8.ge_s" 0x35, "i32x4.ge_s" 0x3f, "i64x2.ge_s" 0xdb;
            GE_U: Family from 8 = BINARY "i8x16.ge_u" 0x2c, "i16x8.ge_u" 0x36, "i32x4.ge_u" 0x40;
            ABS: Family from 8 = UNARY "i8x16.abs" 0x60, "i16x8.abs" 0x80, "i32x4.abs" 0xa0, "i64x2.abs" 0xc0;
            NEG: Family from 8 = UNARY "i8x16.neg" 0x61, "i16x8.neg" 0x81, "i32x4.neg" 0xa1, "i64x2.neg" 0xc1;
            ALL_TRUE: Family from 8 = TEST
                "i8x16.all_true" 0x63, "i16x8.all_true" 0x83, "i32x4.all_true" 0xa3, "i64x2.all_true" 0xc3;
            BITMASK: Family from 8 = TEST
                "i8x16.bitmask" 0x64, "i16x8.bitmask" 0x84, "i32x4.bitmask" 0xa4, "i64x2.bitmask" 0xc4;
            SHL: Family from 8 = BINARY "i8x16.shl" 0x6b, "i16x8.shl" 0x8b, "i32x4.shl" 0xab, "i64x2.shl" 0xcb;
            SHR_S: Family from 8 = BINARY
                "i8x16.shr_s" 0x6c, "i16x8.shr_s" 0x8c, "i32x4.shr_s" 0xac, "i64x2.shr_s" 0xcc;
            SHR_U: Family from 8 = BINARY
                "i8x16.shr_u" 0x6d, "i16x8.shr_u" 0x8d, "i32x4.shr_u" 0xad, "i64x2.shr_u" 0xcd;
            ADD: Family from 8 = BINARY "i8x16.add" 0x6e, "i16x8.add" 0x8e, "i32x4.add" 0xae, "i64x2.add" 0xce;
            ADD_SAT_S: Family from 8 = BINARY "i8x16.add_sat_s" 0x6f, "i16x8.add_sat_s" 0x8f;
            ADD_SAT_U: Family from 8 = BINARY "i8x16.add_sat_u" 0x70, "i16x8.add_sat_u" 0x90;
            SUB: Family from 8 = BINARY "i8x16.sub" 0x71, "i16x8.sub" 0x91, "i32x4.sub" 0xb1, "i64x2.sub" 0xd1;
            SUB_SAT_S: Family from 8 = BINARY "i8x16.sub_sat_s" 0x72, "i16x8.sub_sat_s" 0x92;
            SUB_SAT_U: Family from 8 = BINARY "i8x16.sub_sat_u" 0x73, "i16x8.sub_sat_u" 0x93;
            MIN_S: Family from 8 = BINARY "i8x16.min_s" 0x76, "i16x8.min_s" 0x96, "i32x4.min_s" 0xb6;
            MIN_U: Family from 8 = BINARY "i8x16.min_u" 0x77, "i16x8.min_u" 0x97, "i32x4.min_u" 0xb7;
            MAX_S: Family from 8 = BINARY "i8x16.max_s" 0x78, "i16x8.max_s" 0x98, "i32x4.max_s" 0xb8;
            MAX_U: Family from 8 = BINARY "i8x16.max_u" 0x79, "i16x8.max_u" 0x99, "i32x4.max_u" 0xb9;
            AVGR_U: Family from 8 = BINARY "i8x16.avgr_u" 0x7b, "i16x8.avgr_u" 0x9b;
            MUL: Family from 16 = BINARY "i16x8.mul" 0x95, "i32x4.mul" 0xb5, "i64x2.mul" 0xd5;

            // Those that change the lane width go by the width of their result.
            NARROW_S: Family from 8 = BINARY "i8x16.narrow_i16x8_s" 0x65, "i16x8.narrow_i32x4_s" 0x85;
            NARROW_U: Family from 8 = BINARY "i8x16.narrow_i16x8_u" 0x66, "i16x8.narrow_i32x4_u" 0x86;
            EXTADD_PAIRWISE_S: Family from 16 = UNARY
                "i16x8.extadd_pairwise_i8x16_s" 0x7c, "i32x4.extadd_pairwise_i16x8_s" 0x7e;
            EXTADD_PAIRWISE_U: Family from 16 = UNARY
                "i16x8.extadd_pairwise_i8x16_u" 0x7d, "i32x4.extadd_pairwise_i16x8_u" 0x7f;
            EXTEND_LOW_S: Family from 16 = UNARY
                "i16x8.extend_low_i8x16_s" 0x87, "i32x4.extend_low_i16x8_s" 0xa7, "i64x2.extend_low_i32x4_s" 0xc7;
            EXTEND_HIGH_S: Family from 16 = UNARY
                "i16x8.extend_high_i8x16_s" 0x88, "i32x4.extend_high_i16x8_s" 0xa8, "i64x2.extend_high_i32x4_s" 0xc8;
            EXTEND_LOW_U: Family from 16 = UNARY
                "i16x8.extend_low_i8x16_u" 0x89, "i32x4.extend_low_i16x8_u" 0xa9, "i64x2.extend_low_i32x4_u" 0xc9;
            EXTEND_HIGH_U: Family from 16 = UNARY
                "i16x8.extend_high_i8x16_u" 0x8a, "i32x4.extend_high_i16x8_u" 0xaa, "i64x2.extend_high_i32x4_u" 0xca;
            EXTMUL_LOW_S: Family from 16 = BINARY
                "i16x8.extmul_low_i8x16_s" 0x9c, "i32x4.extmul_low_i16x8_s" 0xbc, "i64x2.extmul_low_i32x4_s" 0xdc;
            EXTMUL_HIGH_S: Family from 16 = BINARY
                "i16x8.extmul_high_i8x16_s" 0x9d, "i32x4.extmul_high_i16x8_s" 0xbd, "i64x2.extmul_high_i32x4_s" 0xdd;
            EXTMUL_LOW_U: Family from 16 = BINARY
                "i16x8.extmul_low_i8x16_u" 0x9e, "i32x4.extmul_low_i16x8_u" 0xbe, "i64x2.extmul_low_i32x4_u" 0xde;
            EXTMUL_HIGH_U: Family from 16 = BINARY
                "i16x8.extmul_high_i8x16_u" 0x9f, "i32x4.extmul_high_i16x8_u" 0xbf, "i64x2.extmul_high_i32x4_u" 0xdf;

            F_SPLAT: Family from 32 = UNARY "f32x4.splat" 0x13, "f64x2.splat" 0x14;
            F_EXTRACT: Family from 32 = EXTRACTING "f32x4.extract_lane" 0x1f, "f64x2.extract_lane" 0x21;
            F_REPLACE: Family from 32 = REPLACING "f32x4.replace_lane" 0x20, "f64x2.replace_lane" 0x22;
            F_EQ: Family from 32 = BINARY "f32x4.eq" 0x41, "f64x2.eq" 0x47;
            F_NE: Family from 32 = BINARY "f32x4.ne" 0x42, "f64x2.ne" 0x48;
            F_LT: Family from 32 = BINARY "f32x4.lt" 0x43, "f64x2.lt" 0x49;
            F_GT: Family from 32 = BINARY "f32x4.gt" 0x44, "f64x2.gt" 0x4a;
            F_LE: Family from 32 = BINARY "f32x4.le" 0x45, "f64x2.le" 0x4b;
            F_GE: Family from 32 = BINARY "f32x4.ge" 0x46, "f64x2.ge" 0x4c;
            F_CEIL: Family from 32 = UNARY "f32x4.ceil" 0x67, "f64x2.ceil" 0x74;
            F_FLOOR: Family from 32 = UNARY "f32x4.floor" 0x68, "f64x2.floor" 0x75;
            F_TRUNC: Family from 32 = UNARY "f32x4.trunc" 0x69, "f64x2.trunc" 0x7a;
            F_NEAREST: Family from 32 = UNARY "f32x4.nearest" 0x6a, "f64x2.nearest" 0x94;
            F_ABS: Family from 32 = UNARY "f32x4.abs" 0xe0, "f64x2.abs" 0xec;
            F_NEG: Family from 32 = UNARY "f32x4.neg" 0xe1, "f64x2.neg" 0xed;
            F_SQRT: Family from 32 = UNARY "f32x4.sqrt" 0xe3, "f64x2.sqrt" 0xef;
            F_ADD: Family from 32 = BINARY "f32x4.add" 0xe4, "f64x2.add" 0xf0;
            F_SUB: Family from 32 = BINARY "f32x4.sub" 0xe5, "f64x2.sub" 0xf1;
            F_MUL: Family from 32 = BINARY "f32x4.mul" 0xe6, "f64x2.mul" 0xf2;
            F_DIV: Family from 32 = BINARY "f32x4.div" 0xe7, "f64x2.div" 0xf3;
            F_MIN: Family from 32 = BINARY "f32x4.min" 0xe8, "f64x2.min" 0xf4;
            F_MAX: Family from 32 = BINARY "f32x4.max" 0xe9, "f64x2.max" 0xf5;
            F_PMIN: Family from 32 = BINARY "f32x4.pmin" 0xea, "f64x2.pmin" 0xf6;
            F_PMAX: Family from 32 = BINARY "f32x4.pmax" 0xeb, "f64x2.pmax" 0xf7;

            // Conversions between `i32` and floating point go by the width of the latter.
            TRUNC_SAT_S: Family from 32 = UNARY "i32x4.trunc_sat_f32x4_s" 0xf8, "i32x4.trunc_sat_f64x2_s_zero" 0xfc;
            TRUNC_SAT_U: Family from 32 = UNARY "i32x4.trunc_sat_f32x4_u" 0xf9, "i32x4.trunc_sat_f64x2_u_zero" 0xfd;
            CONVERT_S: Family from 32 = UNARY "f32x4.convert_i32x4_s" 0xfa, "f64x2.convert_low_i32x4_s" 0xfe;
            CONVERT_U: Family from 32 = UNARY "f32x4.convert_i32x4_u" 0xfb, "f64x2.convert_low_i32x4_u" 0xff;
        }
        SIMD, Features::RELAXED_SIMD => {
            // These go by the width of their first operand.
            RELAXED_SWIZZLE: Family from 8 = BINARY "i8x16.relaxed_swizzle" 0x100;
            RELAXED_TRUNC_S: Family from 32 = UNARY
                "i32x4.relaxed_trunc_f32x4_s" 0x101, "i32x4.relaxed_trunc_f64x2_s_zero" 0x103;
            RELAXED_TRUNC_U: Family from 32 = UNARY
                "i32x4.relaxed_trunc_f32x4_u" 0x102, "i32x4.relaxed_trunc_f64x2_u_zero" 0x104;
            RELAXED_MADD: Family from 32 = TERNARY "f32x4.relaxed_madd" 0x105, "f64x2.relaxed_madd" 0x107;
            RELAXED_NMADD: Family from 32 = TERNARY "f32x4.relaxed_nmadd" 0x106, "f64x2.relaxed_nmadd" 0x108;
            RELAXED_MIN: Family from 32 = BINARY "f32x4.relaxed_min" 0x10d, "f64x2.relaxed_min" 0x10f;
            RELAXED_MAX: Family from 32 = BINARY "f32x4.relaxed_max" 0x10e, "f64x2.relaxed_max" 0x110;
            RELAXED_LANESELECT: Family from 8 = TERNARY
                "i8x16.relaxed_laneselect" 0x109, "i16x8.relaxed_laneselect" 0x10a, "i32x4.relaxed_laneselect" 0x10b,
                "i64x2.relaxed_laneselect" 0x10c;
            RELAXED_Q15MULR_S: Family from 16 = BINARY "i16x8.relaxed_q15mulr_s" 0x111;
            RELAXED_DOT: Family from 8 = BINARY "i16x8.relaxed_dot_i8x16_i7x16_s" 0x112;
            RELAXED_DOT_ADD: Family from 8 = TERNARY "i32x4.relaxed_dot_i8x16_i7x16_add_s" 0x113;
        }
    }
}
