//! Transforms on small functions: what is patched, and what is refused.

use super::*;
use crate::{BinOp, Block, Flags, Function, IntPredicate, Module, Serial, Type, verify};

const JOIN: &str = "
    define i32 @f(i32 %x, i32 %y, i1 %c) {
    entry:
      %a = add i32 %x, 1
      br i1 %c, label %left, label %right
    left:
      %q = udiv i32 %a, %y
      br label %join
    right:
      br label %join
    join:
      %p = phi i32 [ %q, %left ], [ %a, %right ]
      %o = phi i32 [ 1, %left ], [ 2, %right ]
      %r = mul i32 %p, %o
      ret i32 %r
    }";

struct Hook<F>(F);

impl<F: FnMut(&mut Rebuilder<'_>, Inst) -> Action> Transform for Hook<F> {
    fn instruction(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
        self.0(new, inst)
    }
}

/// Checks that the module stays valid, and that it changes only if `rebuild` says so.
fn run(text: &str, transform: &mut dyn Transform) -> Result<String, TransformError> {
    let mut module: Module = text.parse().unwrap();
    let before = module.to_string();
    let result = rebuild(&mut module.editors().next().unwrap(), transform);
    verify::module(&module, &Serial).unwrap();
    module.definitions().for_each(|f| verify::audit(f).unwrap());
    let after = module.to_string();
    assert_eq!(after != before, result == Ok(true), "{after}");
    result.map(|_| after)
}

/// Runs `hook` with the name of each instruction, or of its block if it is a terminator.
fn with(text: &str, mut hook: impl FnMut(&mut Rebuilder<'_>, Inst, &str) -> Action) -> Result<String, TransformError> {
    let named = |new: &mut Rebuilder<'_>, inst: Inst| {
        let f = new.old().body();
        let name = if f.op(inst).is_terminator() { f.name(f.block_of(inst)) } else { f.name(inst) };
        hook(new, inst, str::from_utf8(name).unwrap())
    };
    run(text, &mut Hook(named))
}

fn on(name: &str, mut hook: impl FnMut(&mut Rebuilder<'_>, Inst) -> Action) -> Result<String, TransformError> {
    with(JOIN, |new, inst, found| if found == name { hook(new, inst) } else { Action::Keep })
}

fn inst(f: Function<'_>, name: &str) -> Inst {
    f.insts().find(|&inst| f.name(inst) == name.as_bytes()).unwrap()
}

fn block(f: Function<'_>, name: &str) -> Block {
    f.blocks().find(|&block| f.name(block) == name.as_bytes()).unwrap()
}

fn jump(new: &mut Rebuilder<'_>, target: &str) -> Action {
    let target = block(new.old(), target);
    new.emit().br(target);
    Action::Remove
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}

#[test]
fn default_hooks_copy_the_function() {
    struct Identity;
    impl Transform for Identity {}
    assert_eq!(run(JOIN, &mut Identity).unwrap(), JOIN.parse::<Module>().unwrap().to_string());
}

#[test]
fn each_kind_goes_to_its_own_hook() {
    struct Log(Vec<&'static str>);
    macro_rules! log {
        ($($hook:ident)*) => {$(
            fn $hook(&mut self, _: &mut Rebuilder<'_>, _: Inst) -> Action {
                self.0.push(stringify!($hook));
                Action::Keep
            }
        )*};
    }
    impl Transform for Log {
        log!(instruction binary phi br cond_br);
    }
    let mut log = Log(Vec::new());
    run(JOIN, &mut log).unwrap();
    assert_eq!(log.0, ["binary", "cond_br", "binary", "br", "br", "phi", "phi", "binary", "instruction"]);
}

#[test]
fn old_values_in_new_code_are_patched() {
    let out = with(JOIN, |new, inst, name| match (name, new.old().body().operands(inst)) {
        ("a", &[x, _]) => Action::Replace(x),
        ("q", &[a, y]) => {
            let difference = new.emit().sub(a, y);
            Action::Replace(new.emit().xor(difference, a))
        }
        _ => Action::Keep,
    });
    assert_has(out.as_ref().unwrap(), "%0 = sub i32 %x, %y\n  %q = xor i32 %0, %x");
    assert_has(&out.unwrap(), "[ %q, %left ], [ %x, %right ]");
}

#[test]
fn a_hook_can_split_its_block() {
    let out = on("q", |new, inst| {
        let (divisor, zero) = (new.old().operand(inst, 1), new.old().cx.int(Type::I32, 0));
        let (fail, rest) = (new.add_block(), new.add_block());
        let is_zero = new.emit().icmp(IntPredicate::Eq, divisor, zero);
        new.emit().cond_br(is_zero, fail, rest);
        new.continue_in(fail);
        new.emit().ret(Some(zero));
        new.continue_in(rest);
        Action::Keep
    });
    assert_has(out.as_ref().unwrap(), "br i1 %0, label %1, label %2");
    assert_has(&out.unwrap(), "[ %q, %2 ]");
}

#[test]
fn code_emitted_for_a_phi_follows_the_phis() {
    let out = on("p", |new, _| {
        let copy = new.emit_copy();
        Action::Replace(new.emit().binary_imm(BinOp::Shl, copy.into(), 1))
    });
    assert_has(&out.unwrap(), "[ 2, %right ]\n  %p = shl i32 %0, 1\n  %r = mul i32 %p, %o");
}

#[test]
fn an_emptied_block_is_dropped_with_its_phi_entries() {
    let out = with(JOIN, |new, _, name| match name {
        "entry" => jump(new, "left"),
        "right" => Action::Remove,
        _ => Action::Keep,
    });
    assert!(!out.as_ref().unwrap().contains("right"));
    assert_has(&out.unwrap(), "%p = phi i32 [ %q, %left ]\n");
}

#[test]
fn a_new_edge_needs_a_value_for_each_phi() {
    let bypass = |phis: &[&str], value| {
        on("entry", |new, _| {
            let f = new.old();
            phis.iter().for_each(|phi| new.set_incoming(inst(f, phi), value));
            new.emit().cond_br(Value::param(2), block(f, "left"), block(f, "join"));
            Action::Remove
        })
    };
    assert_has(&bypass(&["p", "o"], Value::param(1)).unwrap(), "%o = phi i32 [ %y, %entry ], [ 1, %left ]");
    let missing = bypass(&["p"], Value::param(1)).unwrap_err().to_string();
    assert_eq!(missing, "`%o = phi i32 [ 1, %left ], [ 2, %right ]` has no value for the new edge from `%entry`");
    assert!(matches!(bypass(&["p", "o"], Value::TRUE), Err(TransformError::BadIncoming { .. })));
    assert!(matches!(bypass(&["r"], Value::param(1)), Err(TransformError::BadIncoming { .. })));
}

#[test]
fn unwind_edges_follow_an_invoke_into_a_new_block() {
    let text = "
        define i32 @f(i32 %x) personality ptr @g {
        entry:
          %a = add i32 %x, 1
          invoke void @g() to label %done unwind label %pad
        done:
          ret i32 0
        pad:
          %p = phi i32 [ %a, %entry ]
          %e = landingpad { ptr, i32 } cleanup
          ret i32 %p
        }
        declare void @g()";
    let out = with(text, |new, _, name| match name {
        "a" => {
            let rest = new.add_block();
            new.emit().br(rest);
            new.continue_in(rest);
            Action::Keep
        }
        "p" => {
            let copy = new.emit_copy();
            Action::Replace(new.emit().not(copy.into()))
        }
        _ => Action::Keep,
    });
    assert_has(out.as_ref().unwrap(), "phi i32 [ %a, %0 ]\n  %e = landingpad");
    assert_has(&out.unwrap(), "%p = xor");
}

#[test]
fn debug_records_follow_replacements_and_splits() {
    let text = r#"
        define i32 @f(i32 %x) !dbg !3 {
          %a = add i32 %x, 0
            #dbg_value(i32 %a, !4, !DIExpression(), !5)
          %b = mul i32 %a, 3
          ret i32 %b
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
        !1 = !DIFile(filename: "f.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", unit: !0, spFlags: DISPFlagDefinition)
        !4 = !DILocalVariable(name: "a", scope: !3)
        !5 = !DILocation(line: 1, scope: !3)"#;
    let out = with(text, |new, _, name| {
        if name != "a" {
            return Action::Keep;
        }
        let rest = new.add_block();
        new.emit().br(rest);
        new.continue_in(rest);
        Action::Replace(Value::param(0))
    })
    .unwrap();
    let mut lines = out.lines().skip_while(|line| !line.contains("#dbg_value(i32 %x,"));
    assert_eq!(lines.nth(1), Some("  %b = mul i32 %x, 3"), "{out}");
}

#[test]
fn a_use_of_a_removed_instruction_names_both() {
    let error = on("a", |_, _| Action::Remove).unwrap_err();
    assert_eq!(error.to_string(), "`%a = add i32 %x, 1` was removed, but `%q = udiv i32 %a, %y` still uses it");
    let through_replacement = with(JOIN, |new, _, name| match name {
        "o" => Action::Remove,
        "r" => Action::Replace(inst(new.old(), "o").into()),
        _ => Action::Keep,
    });
    assert!(matches!(through_replacement, Err(TransformError::UseOfRemoved { user, .. }) if user == "ret i32 %r"));
}

#[test]
fn bad_replacements_are_refused() {
    let replace = |value| on("a", |_, _| Action::Replace(value));
    assert!(matches!(replace(Value::TRUE), Err(TransformError::ReplacementType { found, .. }) if found == "i1"));
    assert!(matches!(replace(Value::param(9)), Err(TransformError::UnknownReplacement { .. })));
    assert!(matches!(replace(Inst::from_u32(99).into()), Err(TransformError::UnknownReplacement { .. })));
    let too_late = on("a", |new, _| Action::Replace(inst(new.old(), "r").into()));
    assert!(matches!(too_late, Err(TransformError::Invalid(_))));
    let swapped = with(JOIN, |new, _, name| match name {
        "p" => Action::Replace(inst(new.old(), "o").into()),
        "o" => Action::Replace(inst(new.old(), "p").into()),
        _ => Action::Keep,
    });
    assert!(matches!(swapped, Err(TransformError::ReplacementCycle { .. })));
}

#[test]
fn bad_control_flow_is_refused() {
    let name = str::to_owned;
    assert_eq!(on("right", |_, _| Action::Remove), Err(TransformError::EmptyBlockInUse { block: name("%right") }));
    assert_eq!(with(JOIN, |_, _, _| Action::Remove), Err(TransformError::EmptyBlockInUse { block: name("%entry") }));
    assert_eq!(on("left", |_, _| Action::Remove), Err(TransformError::BadTerminator { block: name("%left") }));
    let early_end = on("q", |new, _| {
        new.emit().emit(Op::Unreachable, Type::VOID, Flags::empty(), &[]);
        Action::Keep
    });
    assert_eq!(early_end, Err(TransformError::BadTerminator { block: name("%left") }));
    let into_old_block = on("q", |new, _| {
        new.continue_in(block(new.old(), "join"));
        Action::Keep
    });
    assert_eq!(into_old_block, Err(TransformError::NotAnAddedBlock));
}
