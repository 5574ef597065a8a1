//! Each rule with IR that breaks it. What the reader cannot produce is made by editing valid IR.

use super::VerifyError;
use crate::{BinOp, CastOp, Editor, Executor, Flags, Inst, Intrinsic, Module, Op, Serial, Type, Value};

fn read(text: &str) -> Module {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn verify(text: &str) -> Result<(), VerifyError> {
    super::module(&read(text), &Serial)
}

#[track_caller]
fn refuses(cases: &[(&str, &str)], wrap: impl Fn(&str) -> String) {
    for (text, wanted) in cases {
        let message = verify(&wrap(text)).map_or_else(|error| error.message, |()| "(accepted)".into());
        assert!(message.contains(wanted), "{text}\ngave: {message}");
    }
}

fn in_function(body: &str) -> String {
    format!(
        "declare i32 @g()
         define i32 @f(i1 %c, i32 %x, ptr %p) personality ptr @g {{ entry: {body} }}
         !0 = !{{}}  !1 = !{{i32 1, i32 1}}  !2 = !{{i32 0, i32 5, i32 3, i32 9}}
         !3 = !{{!4, !4, i64 0}}  !4 = !{{!\"a\", !5, i64 0}}  !5 = !{{!\"b\", !4, i64 0}}
         !6 = !{{!\"branch_weights\", i32 1}}"
    )
}

#[test]
fn blocks_phis_and_dominance() {
    refuses(
        &[
            ("br label %entry", "entry block"),
            ("%a = add i32 %a, 1  ret i32 %a", "`%a` uses itself"),
            (
                "br i1 %c, label %a, label %b  a: %v = add i32 %x, 1  br label %b  b: ret i32 %v",
                "`%v` does not dominate",
            ),
            ("br i1 %c, label %a, label %b  a: br label %b  b: %v = phi i32 [1, %a]  ret i32 %v", "edge from `%entry`"),
            ("br label %a  a: %v = phi i32 [1, %entry], [2, %a]  ret i32 %v", "does not branch here"),
            ("br label %a  a: %v = phi i32 [1, %entry], [1, %entry]  ret i32 %v", "more values"),
            (
                "br i1 %c, label %a, label %a  a: %v = phi i32 [1, %entry], [2, %entry]  ret i32 %v",
                "two different values",
            ),
            ("br label %a  a: %u = add i32 1, 1  %v = phi i32 [1, %entry]  ret i32 %v", "only phis"),
        ],
        in_function,
    );
}

#[test]
fn unreachable_code_may_use_anything() {
    verify(&in_function("ret i32 0  dead: %a = add i32 %a, %b  %b = add i32 %a, 1  br label %dead")).unwrap();
}

#[test]
fn exception_pads() {
    let invoke = |rest: &str| in_function(&format!("%r = invoke i32 @g() to label %ok unwind label %pad  {rest}"));
    verify(&invoke("ok: ret i32 %r  pad: %e = landingpad i32 cleanup  resume i32 %e")).unwrap();
    refuses(
        &[
            ("ok: ret i32 %r  pad: ret i32 0", "must start with an exception pad"),
            ("ok: ret i32 0  pad: %e = landingpad i32 cleanup  ret i32 %r", "`%r` does not dominate"),
            ("ok: br label %pad  pad: %e = landingpad i32 cleanup  ret i32 0", "only unwinding"),
            ("ok: ret i32 0  pad: %e = landingpad i32 cleanup  resume i1 %c", "exception of `resume`"),
            (
                "ok: ret i32 0  pad: %e = cleanuppad within none []  cleanupret from %e unwind label %pad",
                "raised inside it",
            ),
            ("ok: ret i32 0  pad: %s = catchswitch within none [label %ok] unwind to caller", "`catchpad` of this"),
        ],
        invoke,
    );
}

#[test]
fn calls_intrinsics_and_attributes() {
    refuses(
        &[
            ("%v = call i32 @llvm.ctlz.i32(i32 %x, i1 %c)", "must be a constant"),
            ("%v = call i32 @llvm.smax.i32(i32 %x, i1 %c)", "has the form"),
            ("%v = call i8 @llvm.bswap.i8(i8 1)", "2, 4, 6"),
            ("%v = musttail call i32 @g()", "followed at once"),
            ("call void %p(i32 nonnull %x)", "`nonnull` does not suit"),
            ("call void %p(i32 zeroext signext %x)", "cannot stand together"),
            ("call void %p() [\"deopt\"(), \"deopt\"()]", "only one"),
            ("%v = call i32 asm \"\", \"=r,r\"()", "1 inputs"),
            ("%v = load atomic i24, ptr %p seq_cst, align 4", "atomically"),
        ],
        |line| in_function(&format!("{line}  ret i32 0")),
    );
}

#[test]
fn metadata_that_passes_read() {
    refuses(
        &[
            ("!range !0", "pairs"),
            ("!range !1", "must differ"),
            ("!range !2", "neither overlap"),
            ("!nonnull !0", "does not suit"),
            ("!tbaa !3", "contains itself"),
            ("!noalias !3", "alias scope"),
            ("!prof !6", "branch weights"),
        ],
        |attachment| in_function(&format!("%v = load i32, ptr %p, {attachment}  ret i32 %v")),
    );
}

#[test]
fn globals() {
    refuses(
        &[
            ("@a = alias i8, ptr @b  @b = alias i8, ptr getelementptr (i8, ptr @a, i32 1)", "circle"),
            ("@a = alias i8, ptr @b  @b = external global i8", "needs a definition"),
            ("@a = common global i8 1", "start as zero"),
            ("@a = appending global i8 0", "must be an array"),
            ("@llvm.used = appending global [1 x ptr] [ptr null]", "has a name"),
            ("@llvm.global_ctors = appending global [1 x i32] [i32 1]", "{ i32, ptr, ptr }"),
            ("declare void @llvm.other()  @a = global ptr @llvm.other", "has no address"),
            ("declare i32 @f(ptr sret(i32))", "must return `void`"),
            ("define void @f() optnone { ret void }", "needs `noinline`"),
            ("$c = comdat any  @a = external global i8, comdat($c)", "only a definition"),
        ],
        str::to_owned,
    );
}

/// Runs the jobs last to first, as threads might.
struct Backwards;

impl Executor for Backwards {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(job);
    }
}

#[test]
fn the_first_fault_is_given_with_its_place_in_any_order_of_work() {
    let filler = "store i8 0, ptr null\n".repeat(super::LEAST_PART_SIZE);
    let text =
        ["f", "g"].map(|name| format!("define void @{name}() {{ {filler} %a = add i8 %a, 1  ret void }}")).concat();
    let error = super::module(&read(&text), &Backwards).unwrap_err();
    assert_eq!((error.function.as_deref(), error.pos.offset()), (Some("f"), text.find("%a =")));
}

const VARIED: &str = "
    @v = global i32 0
    define i32 @f(i32 %x, ptr %p, <2 x i32> %w) personality ptr @v {
    entry:
      %slot = alloca { i32, i8 }
      %field = getelementptr { i32, i8 }, ptr %slot, i32 0, i32 1
      %old = cmpxchg ptr %p, i32 0, i32 %x seq_cst seq_cst
      %ok = extractvalue { i32, i1 } %old, 1
      %mixed = shufflevector <2 x i32> %w, <2 x i32> %w, <2 x i32> <i32 3, i32 0>
      call void @llvm.memset.p0.i32(ptr %field, i8 0, i32 1, i1 false)
      br i1 %ok, label %try, label %join
    try:
      %r = invoke i32 %p(i32 %x) [\"deopt\"(i32 %x)] to label %pick unwind label %pad
    pick:
      switch i32 %r, label %join [i32 1, label %join]
    pad:
      %e = landingpad { ptr, i32 } cleanup
      resume { ptr, i32 } %e
    join:
      %n = phi i32 [0, %entry], [%r, %pick], [%r, %pick]
      store i32 %n, ptr @v
      ret i32 %n
    }";

/// Verifies `VARIED` after an edit, which is given the instructions in order.
fn after_edit(module: &Module, edit: impl FnOnce(&mut Editor<'_>, &[Inst])) -> Result<(), VerifyError> {
    let f = module.definitions().next().unwrap();
    let (mut body, insts) = (f.body().clone(), f.insts().collect::<Vec<_>>());
    let mut ed = Editor::new(f.cx, f.id, &mut body);
    edit(&mut ed, &insts);
    super::audit(ed.view())
}

#[test]
fn faults_that_only_editing_can_make() {
    type Edit = fn(&mut Editor<'_>, &[Inst]);
    let cases: [(Edit, &str); 8] = [
        (|ed, insts| ed.push_operands(insts[8], &[ed.operand(insts[8], 2), ed.operand(insts[8], 3)]), "two cases"),
        (|ed, insts| ed.detach(insts[0]), "in no block"),
        (|ed, insts| ed.erase(insts[13]), "does not end in a terminator"),
        (|ed, insts| ed.set_result_type(insts[3], Type::I8), "result of `extractvalue`"),
        (|ed, insts| ed.set_flags(insts[1], Flags::EXACT), "flag `exact`"),
        (|ed, insts| ed.set_operand(insts[13], 0, Value::TRUE), "the function returns `i32`"),
        (|ed, insts| ed.set_operand(insts[12], 1, Intrinsic::Trap), "has no address"),
        (|ed, _| _ = ed.create(Op::Freeze, Type::I32, &[Value::param(0)]), "use lists"),
    ];
    let module = read(VARIED);
    after_edit(&module, |_, _| {}).unwrap();
    for (edit, wanted) in cases {
        let error = after_edit(&module, edit).unwrap_err();
        assert!(error.message.contains(wanted), "{wanted}: {error}");
    }
}

#[test]
fn no_single_edit_makes_the_verifier_panic() {
    let module = read(VARIED);
    let f = module.definitions().next().unwrap();
    let mut ops: Vec<Op> = f.insts().map(|inst| f.op(inst)).collect();
    ops.extend([Op::Binary(BinOp::Add), Op::Cast(CastOp::BitCast), Op::Select, Op::InsertValue, Op::IndirectBr]);
    ops.extend([Op::CatchPad, Op::CleanupPad, Op::CatchRet, Op::CleanupRet, Op::CatchSwitch { to_caller: false }]);
    let mut values: Vec<Value> =
        f.insts().flat_map(|inst| f.operands(inst).iter().copied().chain([inst.into()])).collect();
    values.extend(Intrinsic::ALL.iter().map(|&intrinsic| Value::from(intrinsic)));
    for inst in f.insts() {
        let operands = f.operands(inst);
        for (&op, len) in ops.iter().flat_map(|op| (0..=operands.len()).map(move |len| (op, len))) {
            let verdict = after_edit(&module, |ed, _| ed.rewrite(inst, op, &operands[..len]));
            assert!(verdict.is_ok() || (op, len) != (f.op(inst), operands.len()), "{verdict:?}");
        }
        for (&value, index) in values.iter().flat_map(|value| (0..operands.len()).map(move |index| (value, index))) {
            let verdict = after_edit(&module, |ed, _| ed.set_operand(inst, index, value));
            assert!(verdict.is_ok() || value != operands[index], "{verdict:?}");
        }
    }
}
