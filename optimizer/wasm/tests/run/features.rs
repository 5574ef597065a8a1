//! Tail calls, several results and atomic instructions, and that each feature is used only when it is on.

use llathe_wasm::Options;

use crate::harness::{check, check_wasm, instructions, module, multivalue_module, refusal, try_compile};

fn with_features(ir: &str, features: &str) -> String {
    format!("{ir}\nattributes #0 = {{ \"target-cpu\"=\"mvp\" \"target-features\"=\"{features}\" }}")
}

const PARITY: &str = "@next = global ptr @even
    define i32 @even(i32 %n) #0 {
      %slot = alloca i32
      store volatile i32 %n, ptr %slot
      call void @touch(ptr %slot)
      %is.zero = icmp eq i32 %n, 0
      br i1 %is.zero, label %done, label %more
    done:
      ret i32 1
    more:
      %less = sub i32 %n, 1
      %r = musttail call i32 @odd(i32 %less)
      ret i32 %r
    }
    define i32 @odd(i32 %n) #0 {
      %is.zero = icmp eq i32 %n, 0
      br i1 %is.zero, label %done, label %more
    done:
      ret i32 0
    more:
      %less = sub i32 %n, 1
      %callee = load ptr, ptr @next
      %r = musttail call i32 %callee(i32 %less)
      ret i32 %r
    }
    define internal void @touch(ptr %p) #0 { ret void }";

#[test]
fn tail_calls_take_no_stack() {
    check(&with_features(PARITY, "+tail-call"), &[("even(10_000_000)", 1), ("even(10_000_001)", 0)]);
    check(&with_features(PARITY, ""), &[("even(10)", 1), ("even(11)", 0)]);
}

#[test]
fn a_tail_call_hands_on_its_result_pointer_or_its_results() {
    let ir = "define i128 @triple(i128 %x, i32 %n) #0 {
          %is.zero = icmp eq i32 %n, 0
          br i1 %is.zero, label %done, label %more
        done:
          ret i128 %x
        more:
          %more.x = add i128 %x, 55340232221128654851
          %less = sub i32 %n, 1
          %r = musttail call i128 @triple(i128 %more.x, i32 %less)
          ret i128 %r
        }";
    let ir = with_features(ir, "+tail-call,+multivalue");
    check(&ir, &[("triple(64, 0n, 0n, 1e6), new BigInt64Array(memory.buffer, 64, 2)", "3000000,3000000")]);
    check_wasm(&multivalue_module(&ir), &[("triple(0n, 0n, 1e6)", "3000000,3000000")]);
}

#[test]
fn several_results_cross_direct_indirect_and_imported_calls() {
    let ir = "@pointer = global ptr @mixed
        declare { i32, i32 } @pair(i32)
        define { i8, double, i64, float } @mixed(i8 %a, i1 %early) {
          br i1 %early, label %constant, label %built
        constant:
          ret { i8, double, i64, float } { i8 1, double 2.0, i64 3, float 4.0 }
        built:
          %r = insertvalue { i8, double, i64, float } { i8 0, double 0.5, i64 -1, float 0.25 }, i8 %a, 0
          ret { i8, double, i64, float } %r
        }
        define { double, i32, double } @both(i8 %a) {
          %first = call { i8, double, i64, float } @mixed(i8 %a, i1 false)
          %callee = load ptr, ptr @pointer
          %second = call { i8, double, i64, float } %callee(i8 %a, i1 true)
          %byte = extractvalue { i8, double, i64, float } %first, 0
          %x = extractvalue { i8, double, i64, float } %first, 1
          %y = extractvalue { i8, double, i64, float } %second, 1
          %word = sext i8 %byte to i32
          %r0 = insertvalue { double, i32, double } poison, double %y, 0
          %r1 = insertvalue { double, i32, double } %r0, i32 %word, 1
          %r2 = insertvalue { double, i32, double } %r1, double %x, 2
          ret { double, i32, double } %r2
        }
        define i32 @second() {
          %pair = call { i32, i32 } @pair(i32 0)
          %r = extractvalue { i32, i32 } %pair, 1
          ret i32 %r
        }";
    let script = "new WebAssembly.Instance(module, { env: { pair: () => [5, 6] } }).exports.second()";
    check_wasm(&multivalue_module(ir), &[("mixed(9, 1)", "1,2,3,4"), ("both(200)", "2,-56,0.5"), (script, "6")]);
    let mut options = Options::default();
    options.multivalue_abi = true;
    let error = try_compile(&with_features("define void @f() #0 { ret void }", ""), &options).unwrap_err();
    assert!(error.message.contains("+multivalue"), "{error}");
}

#[test]
fn atomic_operations_keep_to_their_own_bytes() {
    for (ty, operation, expected) in [
        ("i8", "add ptr %p, i8 -127", "-127,ffffffffffffff02"),
        ("i8", "max ptr %p, i8 5", "-127,ffffffffffffff05"),
        ("i16", "umin ptr %p, i16 7", "-127,ffffffffffff0007"),
        ("i16", "xor ptr %p, i16 -1", "-127,ffffffffffff007e"),
        ("i32", "and ptr %p, i32 3", "-127,ffffffff00000001"),
        ("i64", "or ptr %p, i64 2", "-127,ffffffffffffff83"),
        ("i64", "nand ptr %p, i64 -1", "-127,7e"),
    ] {
        let ir = format!(
            "define double @f(ptr %p) #0 {{
              store atomic i64 -127, ptr %p seq_cst, align 8
              %old = atomicrmw {operation} seq_cst
              %r = sitofp {ty} %old to double
              ret double %r
            }}"
        );
        let wasm = module(&with_features(&ir, "+atomics"));
        check_wasm(&wasm, &[("[f(64), new BigUint64Array(memory.buffer)[8].toString(16)]", expected)]);
        assert!(instructions(&wasm).iter().any(|name| name.contains("AtomicRmw")), "{operation}");
    }
}

#[test]
fn waiting_needs_atomics_and_atomics_need_an_instruction() {
    let ir = "declare i32 @llvm.wasm.memory.atomic.notify(ptr, i32)
        declare i32 @llvm.wasm.memory.atomic.wait32(ptr, i32, i64)
        declare i32 @llvm.wasm.memory.atomic.wait64(ptr, i64, i64)
        define i32 @wake(ptr %p) #0 { %r = call i32 @llvm.wasm.memory.atomic.notify(ptr %p, i32 1)  ret i32 %r }
        define void @wait(ptr %p) #0 {
          call i32 @llvm.wasm.memory.atomic.wait32(ptr %p, i32 1, i64 0)
          call i32 @llvm.wasm.memory.atomic.wait64(ptr %p, i64 1, i64 0)
          ret void
        }";
    let wasm = module(&with_features(ir, "+atomics"));
    check_wasm(&wasm, &[("wake(64)", "0"), ("wake(65)", "trap")]);
    assert!(
        ["MemoryAtomicWait32", "MemoryAtomicWait64"].iter().all(|&name| instructions(&wasm).contains(&name.into()))
    );
    assert!(refusal(&with_features(ir, "")).contains("+atomics"));
    let wide = "define void @f(ptr %p) #0 { store atomic i128 0, ptr %p seq_cst, align 16  ret void }";
    assert!(refusal(&with_features(wide, "+atomics")).contains("8 bytes"));
}

#[test]
fn each_feature_brings_its_instructions_and_no_other_does() {
    let ir = format!(
        "{PARITY}
        define i32 @f(ptr %p, ptr %q, i32 %n, float %x) #0 personality ptr null {{
          call void @llvm.memcpy(ptr %p, ptr %q, i32 %n, i1 false)
          %lanes = load <4 x i32>, ptr %p
          %doubled = add <4 x i32> %lanes, %lanes
          store <4 x i32> %doubled, ptr %q
          %whole = fptosi float %x to i32
          %old = atomicrmw add ptr %p, i32 %whole seq_cst
          %byte = trunc i32 %old to i8
          %r = sext i8 %byte to i32
          invoke void @touch(ptr %p) to label %done unwind label %cleanup
        cleanup:
          %pad = cleanuppad within none []
          cleanupret from %pad unwind to caller
        done:
          ret i32 %r
        }}"
    );
    let features = [
        ("+atomics", "I32AtomicRmwAdd"),
        ("+bulk-memory", "MemoryCopy"),
        ("+exception-handling", "Try"),
        ("+nontrapping-fptoint", "I32TruncSatF32S"),
        ("+sign-ext", "I32Extend8S"),
        ("+simd128", "I32x4Add"),
        ("+tail-call", "ReturnCall"),
    ];
    for (on, _) in features {
        let used = instructions(&module(&with_features(&ir, on)));
        for (feature, instruction) in features {
            assert_eq!(used.contains(&instruction.into()), feature == on, "{instruction} with {on}");
        }
    }
}
