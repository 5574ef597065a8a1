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

const LANES: [(&str, &str, u32); 6] = [
    ("<16 x i8>", "i8", 8),
    ("<8 x i16>", "i16", 16),
    ("<4 x i32>", "i32", 32),
    ("<2 x i64>", "i64", 64),
    ("<4 x float>", "float", 32),
    ("<2 x double>", "double", 64),
];

#[test]
fn lanes_are_loaded_and_stored_in_one_instruction() {
    for (vector, lane, bits) in LANES {
        let load = format!("%x = load {lane}, ptr %b; %r = insertelement $R");
        let body = format!("%v = load $R, ptr %a; {load} %v, {lane} %x, i32 1");
        selects("ptr", vector, &body, &format!("V128Load V128Load{bits}Lane"));
        let body = format!("%r = load $R, ptr %a; %x = extractelement $R %r, i32 1; store {lane} %x, ptr %b");
        selects("ptr", vector, &body, &format!("V128Load V128Store{bits}Lane"));
        if bits >= 32 {
            selects(
                "ptr",
                vector,
                &format!("{load} zeroinitializer, {lane} %x, i32 0"),
                &format!("V128Load{bits}Zero"),
            );
        }
    }
}

/// Runs `body` on memory whose bytes count up from 0, with `%q` at byte 16, and compares the first 17 bytes.
#[track_caller]
fn leaves(body: &str, changed: impl Fn(u32) -> Option<u32>) {
    let body = body.replace("; ", "\n");
    let ir =
        format!("define void @f(ptr %p) {SIMD} {{\n%q = getelementptr nuw i8, ptr %p, i32 16\n{body}\nret void\n}}");
    let expected: Vec<String> = (0..17).map(|at| changed(at).unwrap_or(at).to_string()).collect();
    let bytes = "new Uint8Array(memory.buffer, 0, 32)";
    check(&ir, &[(format!("{bytes}.set([...Array(32).keys()]), f(0), {bytes}.slice(0, 17)"), expected.join(","))]);
}

#[test]
fn lane_accesses_move_the_right_bytes() {
    for (vector, lane, bits) in LANES {
        let size = bits / 8;
        let start = format!("%v = load {vector}, ptr %p; %x = load {lane}, ptr %q");
        let put = |into, index| {
            format!("%r = insertelement {vector} {into}, {lane} %x, i32 {index}; store {vector} %r, ptr %p")
        };
        let second = |at| (size..2 * size).contains(&at).then(|| 16 + at - size);
        leaves(&format!("{start}; {}", put("%v", 1)), second);
        leaves(&format!("{start}; {}", put("zeroinitializer", 0)), |at| {
            (at >= size && at < 16).then_some(0).or((at < size).then_some(16 + at))
        });
        // The load must not pass the store.
        leaves(&format!("{start}; store i8 99, ptr %q; {}", put("%v", 1)), |at| {
            second(at).or((at == 16).then_some(99))
        });
        let take =
            format!("%v = load {vector}, ptr %q; %x = extractelement {vector} %v, i32 1; store {lane} %x, ptr %p");
        leaves(&take, |at| (at < size).then_some(16 + size + at));
    }
    let third = "%v = load <4 x i32>, ptr %q; %x = extractelement <4 x i32> %v, i32 2";
    leaves(&format!("{third}; %y = trunc i32 %x to i16; store i16 %y, ptr %p"), |at| (at < 2).then_some(24 + at));
    leaves(&format!("{third}; %y = trunc i32 %x to i24; store i24 %y, ptr %p"), |at| (at < 3).then_some(24 + at));
    let byte = "%v = load <16 x i8>, ptr %q; %x = extractelement <16 x i8> %v, i32 5; %y = sext i8 %x to i32";
    leaves(&format!("{byte}; store i32 %y, ptr %p"), |at| (at < 4).then_some(if at == 0 { 21 } else { 0 }));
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
