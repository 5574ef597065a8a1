//! Passes with a known fault, each of which `check` has to catch and name.

use llathe::ir::{BinOp, Editor, Flags, Inst, IntPredicate, Op};
use llathe::passes::{Pass, PassContext, PassInfo, PassKind, PassResult};
use llathe::{Pipeline, Registry, RunOptions, Serial, text};
use llathe_check::{Checker, Options, Report};

type Edit = fn(&mut Editor<'_>);

fn named(ed: &Editor<'_>, name: &str) -> Inst {
    ed.insts().find(|&inst| ed.name(inst) == name.as_bytes()).unwrap()
}

fn first_store(ed: &Editor<'_>) -> Inst {
    ed.insts().find(|&inst| matches!(ed.op(inst), Op::Store(_))).unwrap()
}

fn replace(ed: &mut Editor<'_>, old: &str, new: &str) {
    ed.replace(named(ed, old), named(ed, new));
}

fn hoist(ed: &mut Editor<'_>, name: &str) {
    ed.move_before(ed.terminator(ed.entry()), named(ed, name));
}

fn check(source: &str, edit: Edit) -> Report {
    let mut registry = Registry::default();
    let run = move |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        edit(ed);
        Ok(true.into())
    };
    registry
        .register(PassInfo::new("suspect", PassKind::Function, "Edits a function"), move |_| Ok(Pass::function(run)))
        .unwrap();
    let mut module = text::parse(source.as_bytes(), &Default::default(), &Serial).unwrap();
    let mut checker = Checker::new(Options::default());
    let pipeline = Pipeline::parse_with("verify,suspect", &registry).unwrap();
    let result = pipeline.run_with(&mut module, &RunOptions::default(), &Serial, &mut [&mut checker]);
    let report = checker.into_report();
    assert_eq!(result.is_ok(), report.counterexamples.is_empty(), "{result:?}");
    report
}

/// The edit is wrong for `source`, and right once `repair.0` in it is replaced by `repair.1`.
#[track_caller]
fn is_caught(source: &str, repair: (&str, &str), edit: Edit, symptom: &str) {
    let report = check(source, edit);
    let found = report.counterexamples.first().unwrap_or_else(|| panic!("{report}"));
    assert_eq!((found.pass.as_deref(), found.step, &*found.function), (Some("suspect"), Some(1), "f"));
    assert!(found.after.contains(symptom), "{found}");
    let report = check(&source.replace(repair.0, repair.1), edit);
    assert!(report.counterexamples.is_empty() && report.total.checked == 1, "{report}");
}

#[test]
fn a_kept_nsw() {
    let source = "define i32 @f(i32 %x, i32 %y) {\n %a = add nsw i32 %x, %y\n %b = add i32 %x, %y\n ret i32 %b\n}";
    is_caught(source, ("%b = add", "%b = add nsw"), |ed| replace(ed, "b", "a"), "poison");
}

#[test]
fn a_division_hoisted_out_of_a_loop_that_runs_zero_times() {
    let source = "define i32 @f(i32 %n, i32 %d) {
        entry:
          %divisor = or i32 %d, 0
          br label %test
        test:
          %i = phi i32 [ 0, %entry ], [ %next, %body ]
          %more = icmp slt i32 %i, %n
          br i1 %more, label %body, label %done
        body:
          %q = udiv i32 1000, %divisor
          %next = add i32 %i, %q
          br label %test
        done:
          ret i32 %i
        }";
    is_caught(source, ("or i32 %d, 0", "or i32 3, 0"), |ed| hoist(ed, "q"), "division by zero");
}

#[test]
fn a_load_forwarded_past_an_aliasing_store() {
    let source = "define i32 @f(ptr %p, ptr %q) {\n %a = load i32, ptr %p\n store i32 7, ptr %q\n %b = load i32, ptr %p\n ret i32 %b\n}";
    is_caught(source, ("(ptr %p", "(ptr noalias %p"), |ed| replace(ed, "b", "a"), "in place of 7");
}

#[test]
fn a_load_forwarded_past_a_call() {
    let source = "declare void @g() nounwind\ndefine i32 @f(ptr %p) {\n %a = load i32, ptr %p\n call void @g()\n %b = load i32, ptr %p\n ret i32 %b\n}";
    is_caught(source, ("nounwind", "memory(inaccessiblemem: readwrite)"), |ed| replace(ed, "b", "a"), "the result is");
}

#[test]
fn a_store_dropped_that_a_callee_reads() {
    let source = "declare void @g(ptr)\ndefine void @f() {\n %s = alloca i32\n store i32 1, ptr %s\n call void @g(ptr %s)\n ret void\n}";
    is_caught(
        source,
        ("@g(ptr)", "@g(ptr writeonly captures(none))"),
        |ed| ed.erase(first_store(ed)),
        "undef in place of 0x01",
    );
}

#[test]
fn a_last_store_dropped() {
    let source = "@g = global i8 0\ndefine void @f() {\n %s = alloca i8\n store i8 1, ptr @g\n ret void\n}";
    is_caught(source, ("ptr @g", "ptr %s"), |ed| ed.erase(first_store(ed)), "byte 0 of @g");
}

#[test]
fn calls_in_another_order() {
    let source = "declare i8 @g(i8) nounwind\ndefine i8 @f() {\n %a = call i8 @g(i8 1)\n %b = call i8 @g(i8 2)\n %c = sub i8 %a, %b\n ret i8 %c\n}";
    is_caught(
        source,
        ("nounwind", "nounwind willreturn memory(none)"),
        |ed| hoist_above(ed, "b", "a"),
        "is 2 in place of 1",
    );
}

fn hoist_above(ed: &mut Editor<'_>, moved: &str, next: &str) {
    ed.move_before(named(ed, next), named(ed, moved));
}

#[test]
fn a_speculated_load() {
    let source = "define i32 @f(i1 %c, ptr %p) {\n br i1 %c, label %yes, label %no\nyes:\n %v = load i32, ptr %p\n ret i32 %v\nno:\n ret i32 0\n}";
    is_caught(source, ("ptr %p)", "ptr align 4 dereferenceable(4) %p)"), |ed| hoist(ed, "v"), "4-byte read");
}

#[test]
fn a_dropped_freeze() {
    let source = "define i8 @f(i8 %x) {\n %y = freeze i8 %x\n ret i8 %y\n}";
    is_caught(
        source,
        ("(i8 %x)", "(i8 noundef %x)"),
        |ed| ed.replace(named(ed, "y"), llathe::ir::Value::param(0)),
        "some fixed value",
    );
}

#[test]
fn a_signed_division_made_a_shift() {
    let source = "define i32 @f(i32 %x) {\n %a = ashr i32 %x, 2\n %b = sdiv i32 %x, 4\n ret i32 %b\n}";
    is_caught(source, ("sdiv", "sdiv exact"), |ed| replace(ed, "b", "a"), "the result is");
}

#[test]
fn a_comparison_that_is_off_by_one() {
    let source = "define i1 @f(i32 %x) {\n %y = or i32 %x, 0\n %c = icmp slt i32 %y, 12344\n ret i1 %c\n}";
    is_caught(
        source,
        ("%x, 0", "%x, 1"),
        |ed| ed.set_op(named(ed, "c"), Op::ICmp(IntPredicate::Sle)),
        "true in place of false",
    );
}

#[test]
fn a_select_made_an_and() {
    let source =
        "define i1 @f(i1 %a, i1 %b) {\n %both = and i1 %a, %b\n %s = select i1 %a, i1 %b, i1 false\n ret i1 %s\n}";
    is_caught(source, ("i1 %b)", "i1 noundef %b)"), |ed| replace(ed, "s", "both"), "poison");
}

#[test]
fn a_zero_added_to_a_float() {
    let source = "define double @f(double noundef %x) {\n %y = fadd double %x, 0.0\n ret double %y\n}";
    is_caught(source, ("fadd", "fadd nsz nnan"), |ed| ed.replace(named(ed, "y"), llathe::ir::Value::param(0)), "-0.0");
}

#[test]
fn an_invented_flag() {
    let source = "define i8 @f(i8 %x) {\n %low = and i8 %x, 31\n %y = mul i8 %low, 9\n ret i8 %y\n}";
    let edit: Edit = |ed| {
        assert_eq!(ed.op(named(ed, "y")), Op::Binary(BinOp::Mul));
        ed.set_flags(named(ed, "y"), Flags::NUW);
    };
    is_caught(source, ("31", "15"), edit, "poison");
}
