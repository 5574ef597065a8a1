//! The SIMD instructions that common vector code turns into.

use super::SIMD;
use crate::harness::{check, instructions, module};

/// Asserts which instructions compute `%r` from `%a` and `%b`, leaving out those that only move values.
#[track_caller]
fn selects(operand: &str, result: &str, body: &str, expected: &str) {
    let body = body.replace("$T", operand).replace("$R", result).replace("; ", "\n");
    let wasm =
        module(&format!("define {result} @f({operand} %a, {operand} %b) {SIMD} {{\n{body}\nret {result} %r\n}}"));
    let mut names = instructions(&wasm);
    names.retain(|name| !name.starts_with("Local") && !name.ends_with("Const") && name != "End");
    assert_eq!(names.join(" "), expected, "{body}");
}

#[test]
fn widening_and_narrowing() {
    let product = "%x = sext $T %a to $R; %y = sext $T %b to $R; %r = mul $R %x, %y";
    selects("<8 x i8>", "<8 x i16>", product, "I16x8ExtMulLowI8x16S");
    let upper = "%h = shufflevector $T %a, $T poison, <2 x i32> <i32 2, i32 3>; %r = zext <2 x i32> %h to $R";
    selects("<4 x i32>", "<2 x i64>", upper, "I64x2ExtendHighI32x4U");
    selects("<4 x i32>", "<4 x i8>", "%r = trunc $T %a to $R", "I8x16Shuffle");
    selects("<16 x i8>", "i32", "%e = extractelement $T %a, i32 3; %r = sext i8 %e to i32", "I8x16ExtractLaneS");
}

#[test]
fn short_vectors_load_straight_into_registers() {
    selects("ptr", "<4 x i8>", "%r = load $R, ptr %a", "V128Load32Splat");
    for (lanes, wide, name) in
        [("8 x i8", "8 x i16", "8x8"), ("4 x i16", "4 x i32", "16x4"), ("2 x i32", "2 x i64", "32x2")]
    {
        for (cast, sign) in [("sext", "S"), ("zext", "U")] {
            let body = format!("%v = load <{lanes}>, ptr %a; %r = {cast} <{lanes}> %v to $R");
            selects("ptr", &format!("<{wide}>"), &body, &format!("V128Load{name}{sign}"));
        }
    }
}

#[test]
fn masks() {
    let signs = "%m = icmp slt $T %a, zeroinitializer; %i = bitcast <16 x i1> %m to i16; %r = zext i16 %i to i32";
    selects("<16 x i8>", "i32", signs, "I8x16Bitmask");
    selects("<4 x i32>", "<4 x i32>", "%m = icmp ult $T %a, %b; %r = sext <4 x i1> %m to $R", "I32x4LtU");
    selects(
        "<4 x float>",
        "<4 x float>",
        "%m = fcmp olt $T %a, %b; %r = select <4 x i1> %m, $T %a, $T %b",
        "F32x4PMin",
    );
}

#[test]
fn splats_and_shifts() {
    let splat =
        "%v = insertelement $R poison, i32 %a, i32 0; %s = shufflevector $R %v, $R poison, <4 x i32> zeroinitializer";
    selects("i32", "<4 x i32>", &format!("{splat}; %r = lshr $R <i32 1, i32 2, i32 3, i32 4>, %s"), "I32x4ShrU");
    selects("i32", "<4 x i32>", &format!("{splat}; %r = mul $R %s, %s"), "I32x4Splat I32x4Mul");
}

#[test]
fn target_intrinsics() {
    let (bytes, halves, words, floats) = ("<16 x i8>", "<8 x i16>", "<4 x i32>", "<4 x float>");
    selects(halves, bytes, "%r = call $R @llvm.wasm.narrow.signed($T %a, $T %b)", "I8x16NarrowI16x8S");
    selects(words, halves, "%r = call $R @llvm.wasm.narrow.unsigned($T %a, $T %b)", "I16x8NarrowI32x4U");
    selects(bytes, halves, "%r = call $R @llvm.wasm.extadd.pairwise.signed($T %a)", "I16x8ExtAddPairwiseI8x16S");
    selects(halves, words, "%r = call $R @llvm.wasm.dot($T %a, $T %b)", "I32x4DotI16x8S");
    selects(halves, halves, "%r = call $R @llvm.wasm.q15mulr.sat.signed($T %a, $T %b)", "I16x8Q15MulrSatS");
    selects(bytes, bytes, "%r = call $R @llvm.wasm.avgr.unsigned($T %a, $T %b)", "I8x16AvgrU");
    selects(bytes, bytes, "%r = call $R @llvm.wasm.swizzle($T %a, $T %b)", "I8x16Swizzle");
    selects(floats, floats, "%r = call $R @llvm.wasm.pmax($T %a, $T %b)", "F32x4PMax");
    selects(words, "i32", "%r = call $R @llvm.wasm.alltrue($T %a)", "I32x4AllTrue");
    selects(words, "i32", "%r = call $R @llvm.wasm.anytrue($T %a)", "V128AnyTrue");
}

#[test]
fn the_shuffle_intrinsic_reads_both_operands() {
    let lanes = (0..16).map(|index| format!("i32 {}", 31 - 2 * index)).collect::<Vec<_>>().join(", ");
    let ir = format!(
        "define void @f(ptr %p) {SIMD} {{
          %all = load <32 x i8>, ptr %p
          %low = call <16 x i8> @llvm.vector.extract.v16i8.v32i8(<32 x i8> %all, i64 0)
          %high = call <16 x i8> @llvm.vector.extract.v16i8.v32i8(<32 x i8> %all, i64 16)
          %r = call <16 x i8> @llvm.wasm.shuffle(<16 x i8> %low, <16 x i8> %high, {lanes})
          store <16 x i8> %r, ptr %p
          ret void
        }}
        declare <16 x i8> @llvm.vector.extract.v16i8.v32i8(<32 x i8>, i64)"
    );
    let bytes = "new Uint8Array(memory.buffer, 0, 32)";
    check(&ir, &[(format!("{bytes}.set([...Array(32).keys()]), f(0), {bytes}.slice(6, 10)"), "19,17,15,13")]);
}
