//! Runs straight-line code on edge values, and compares each lane of its result with the constant folder's.

use std::fmt::Write;

use llathe_ir::{ApInt, BinOp, CallInfo, Context, Flags, Function, Intrinsic, Module, Op, Random, Type, Value, fold};

use crate::harness;

/// The bytes that each operand and the result have in the buffer.
const SLOT: usize = 512;
const ROUNDS: usize = 30;

/// Instructions that compute `%r`, of type `result`, from `%a`, `%b` and `%c`.
pub struct Case {
    pub result: String,
    pub body: String,
}

/// An integer that is often at an edge.
fn int(random: &mut Random, width: u32) -> ApInt {
    let near = random.pick(&[-1, 0, 1]);
    let bit = random.below(width.into()) as u32;
    match random.below(7) {
        0 => ApInt::from_i64(width, near),
        1 => ApInt::signed_min(width).offset(near),
        2 => ApInt::single_bit(width, bit).offset(near),
        3 => random.int(width).ashr(bit),
        4 => random.int(width).shl(bit),
        _ => random.int(width),
    }
}

/// The bits of a number that is no signalling NaN, for which LangRef leaves much open.
fn float(random: &mut Random, ty: Type) -> ApInt {
    let kind = ty.float_kind().expect("the type is floating-point");
    let (width, fraction) = (kind.bits(), [10, 7, 23, 52, 0, 112][kind as usize]);
    let top = (1 << (width - fraction - 1)) - 1;
    let exponent = match random.below(8) {
        0 => 0,
        1 => top,
        2 => random.below(top),
        3 | 4 => (top / 2 + random.below(270)).saturating_sub(30).min(top - 1),
        _ => top / 2 - 2 + random.below(12),
    };
    let mut low = int(random, fraction).low_u128();
    if exponent == top && low != 0 {
        low |= 1 << (fraction - 1);
    }
    ApInt::from_u128(width, u128::from(random.below(2)) << (width - 1) | u128::from(exponent) << fraction | low)
}

fn lane_count(cx: &Context, ty: Type) -> u32 {
    cx.as_vector(ty).map_or(1, |vector| vector.len)
}

/// A random constant, and its bytes in hexadecimal.
fn operand(cx: &Context, ty: Type, random: &mut Random) -> (Value, String) {
    let scalar = cx.scalar_type(ty);
    let lane = |_| if let Some(width) = scalar.int_width() { int(random, width) } else { float(random, scalar) };
    let lanes: Vec<ApInt> = (0..lane_count(cx, ty)).map(lane).collect();
    let bits: Vec<bool> = lanes.iter().flat_map(|lane| (0..lane.width()).map(|index| lane.bit(index))).collect();
    let byte = |bits: &[bool]| format!("{:02x}", bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit)));
    let constant = |lane: ApInt| if scalar.is_int() { cx.ap_int(lane) } else { cx.float(scalar, lane.low_u128()) };
    let lanes: Vec<Value> = lanes.into_iter().map(constant).collect();
    (if ty.is_vector() { cx.aggregate(ty, &lanes) } else { lanes[0] }, bits.chunks(8).map(byte).collect())
}

/// The reductions that the folder leaves alone: those of one lane, and those of floating-point numbers.
fn reduce(cx: &Context, id: Intrinsic, args: &[Value]) -> Option<Value> {
    let (&vector, start) = args.split_last()?;
    let ty = cx.scalar_type(cx.const_type(vector));
    let call = Op::Call(cx.intern_call_info(CallInfo::new(cx.function_type(ty, &[ty, ty], false))));
    let step = |a, b| {
        let function = |id: Intrinsic| fold::operation(cx, call, Flags::empty(), ty, &[id.into(), a, b]);
        let operator = |op| fold::operation(cx, Op::Binary(op), Flags::empty(), ty, &[a, b]);
        match id {
            Intrinsic::ReduceFAdd => operator(BinOp::FAdd),
            Intrinsic::ReduceFMul => operator(BinOp::FMul),
            Intrinsic::ReduceFMin => function(Intrinsic::MinNum),
            Intrinsic::ReduceFMax => function(Intrinsic::MaxNum),
            Intrinsic::ReduceFMinimum => function(Intrinsic::Minimum),
            Intrinsic::ReduceFMaximum => function(Intrinsic::Maximum),
            _ => None,
        }
    };
    let mut lanes = start.iter().copied().chain((0..).map_while(|index| cx.element(vector, index)));
    let first = lanes.next().filter(|_| id.keyword().starts_with("vector.reduce"))?;
    lanes.try_fold(first, step)
}

fn evaluate(f: Function<'_>, args: &[Value], body: &str) -> Value {
    let mut values = std::collections::HashMap::<Value, Value>::from_iter(f.params().zip(args.iter().copied()));
    for inst in f.insts() {
        let operands: Vec<Value> = f.operands(inst).iter().map(|value| *values.get(value).unwrap_or(value)).collect();
        if f.op(inst).is_terminator() {
            return operands[0];
        }
        let result = fold::operation(f.cx, f.op(inst), f.flags(inst), f.result_type(inst), &operands);
        let result = result.or_else(|| reduce(f.cx, f.intrinsic(inst)?, &operands[1..]));
        values.insert(inst.into(), result.unwrap_or_else(|| panic!("cannot be folded:\n{body}")));
    }
    unreachable!("the function returns")
}

/// Whether bytes in hexadecimal hold `expected`. Poison stands for anything, and a NaN for any NaN.
fn agrees(cx: &Context, expected: Value, hex: &str) -> bool {
    let ty = cx.const_type(expected);
    let bytes: Option<Vec<u8>> =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok()).collect();
    let Some(bytes) = bytes else { return false };
    let (all, scalar) = (ApInt::from_le_bytes(8 * bytes.len() as u32, &bytes), cx.scalar_type(ty));
    let width = cx.size_in_bits(scalar).expect("a scalar has a size") as u32;
    (0..lane_count(cx, ty)).all(|index| {
        let (wanted, found) =
            (cx.element(expected, index.into()).unwrap_or(expected), all.extract(index * width, width));
        let is_nan = |bits| scalar.float_kind().is_some_and(|kind| llathe_ir::eval::Float::new(kind, bits).is_nan());
        match cx.as_float(wanted) {
            Some(bits) => bits == found.low_u128() || is_nan(bits) && is_nan(found.low_u128()),
            None => cx.as_int(wanted).map_or(cx.is_undef_or_poison(wanted), |wanted| wanted == found),
        }
    })
}

fn module_text(ty: &str, cases: &[Case], attributes: &str) -> String {
    let mut ir =
        format!("@io = global [{} x i8] zeroinitializer, align 16\ndefine ptr @buffer() {{ ret ptr @io }}\n", 4 * SLOT);
    let slot = |index| format!("ptr getelementptr (i8, ptr @io, i32 {}), align 1", index * SLOT);
    let loads: String =
        ["a", "b", "c"].iter().zip(0..).map(|(name, at)| format!("%{name} = load {ty}, {}\n", slot(at))).collect();
    for (index, Case { result, body }) in cases.iter().enumerate() {
        let params = format!("{ty} %a, {ty} %b, {ty} %c");
        writeln!(
            ir,
            "define internal {result} @case{index}({params}) {attributes} {{\n{body}\nret {result} %r\n}}
            define void @run{index}() {{\n{loads}%r = call {result} @case{index}({params})
              store {result} %r, {}\nret void\n}}",
            slot(3)
        )
        .expect("a string can be written to");
    }
    ir
}

/// Checks cases whose operands have type `ty`, in functions with these attributes.
pub fn check(ty: &str, cases: &[Case], attributes: &str) {
    let ir = module_text(ty, cases, attributes);
    let wasm = harness::module(&ir);
    let module: Module = ir.parse().expect("it has just been compiled");
    let cx = &module.cx;
    let mut steps = vec![format!(
        "globalThis.apply = (run, size, ...operands) => {{
          const bytes = Buffer.from(memory.buffer, buffer());
          operands.forEach((hex, index) => bytes.write(hex, index * {SLOT}, 'hex'));
          run();
          return bytes.toString('hex', 3 * {SLOT}, 3 * {SLOT} + size);
        }}, 'ready'"
    )];
    let (mut random, mut expected) = (Random::new(0), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let f = cx.find_global(format!("case{index}")).and_then(|id| module.function(id)).expect("it is defined");
        for round in 0..ROUNDS {
            let mut operands: Vec<_> = f.params().map(|param| operand(cx, f.type_of(param), &mut random)).collect();
            if round % 10 == 0 {
                operands[1] = operands[0].clone();
            }
            let (args, hex): (Vec<Value>, Vec<String>) = operands.into_iter().unzip();
            let result = evaluate(f, &args, &case.body);
            let size = cx.store_size(cx.const_type(result)).expect("the result has a size");
            steps.push(format!("apply(run{index}, {size}, '{}')", hex.join("', '")));
            expected.push((case, result));
        }
    }
    let found = harness::run(&wasm, &steps);
    assert_eq!(found.len(), steps.len());
    let results = expected.iter().zip(&steps[1..]).zip(&found[1..]);
    let mut wrong: Vec<_> = results.filter(|(((_, result), _), hex)| !agrees(cx, *result, hex)).collect();
    wrong.dedup_by_key(|(((case, _), _), _)| &case.body);
    let describe = |(((case, result), step), hex): &((&(&Case, Value), &String), &String)| {
        format!("{}\n{step} gave {hex}, not {:x?}\n\n", case.body, cx.constant(*result))
    };
    assert!(wrong.is_empty(), "with attributes `{attributes}`:\n{}", wrong.iter().map(describe).collect::<String>());
}
