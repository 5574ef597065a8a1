//! The order and scope of walks, and the replacement of calls.

use super::*;
use crate::{Serial, verify};

const CALLS: &str = "
    @table = global ptr @old
    declare i32 @old(i32)
    define i32 @first(ptr %p) personality ptr @old {
    entry:
      %a = call noundef i32 @old(i32 1) memory(none), !range !{i32 0, i32 2}
      %b = call i32 %p(ptr @old)
      %c = invoke i32 @old(i32 %a) to label %done unwind label %pad
    done:
      ret i32 %c
    pad:
      %e = landingpad i32 cleanup
      ret i32 0
    }
    define i32 @second(i32 %x) {
    only:
      %a = musttail call i32 @old(i32 %x)
      ret i32 %a
    }
    declare i32 @new(i32)
    declare fastcc i32 @fast(i32)
    declare i64 @wide(i32)
    declare i32 @extended(i32 signext)";

fn replace(text: &str, from: &str, to: &str) -> Result<(Vec<String>, String), ReplaceCallsError> {
    let mut module: Module = text.parse().unwrap();
    let before = module.to_string();
    let [from, to] = [from, to].map(|name| module.cx.find_global(name).unwrap_or(Global::from_u32(99)));
    let sites = replace_calls(&mut module, from, to).inspect_err(|_| assert_eq!(module.to_string(), before))?;
    verify::module(&module, &Serial).unwrap();
    Ok((sites.iter().map(|site| label(module.function(site.caller).unwrap(), site.inst)).collect(), module.to_string()))
}

fn label(f: Function<'_>, value: impl Into<crate::Value>) -> String {
    format!("{}.{}", f.cx.global_name(f.id), String::from_utf8_lossy(f.name(value)))
}

#[test]
fn hooks_walk_on_unless_overridden() {
    struct Log(Vec<String>);
    impl Visitor for Log {
        fn visit_declaration(&mut self, module: &Module, function: Global) {
            self.0.push(module.cx.global_name(function).into());
        }

        fn visit_block(&mut self, scope: Scope<'_>) {
            self.0.push(label(scope.function, scope.block));
            if scope.function.name(scope.block) == b"pad" {
                walk_block(self, scope);
            }
        }

        fn visit_instruction(&mut self, scope: Scope<'_>, inst: Inst) {
            assert_eq!(scope.function.block_of(inst), scope.block);
            self.0.push(scope.function.op(inst).keyword().into());
        }
    }
    let mut log = Log(Vec::new());
    log.visit_module(&CALLS.parse().unwrap());
    assert_eq!(
        log.0.join(" "),
        "old first.entry first.done first.pad landingpad ret second.only new fast wide extended"
    );
}

#[test]
fn a_call_visitor_sees_only_calls() {
    struct Log(Vec<(String, bool)>);
    impl CallVisitor for Log {
        fn visit_call(&mut self, scope: Scope<'_>, inst: Inst, call: Call<'_>) {
            self.0.push((label(scope.function, inst), call.function().is_some()));
        }
    }
    let mut log = Log(Vec::new());
    log.visit_module(&CALLS.parse().unwrap());
    let expected = [("first.a", true), ("first.b", false), ("first.c", true), ("second.a", true)];
    assert_eq!(log.0, expected.map(|(name, direct)| (name.to_owned(), direct)));
}

#[test]
fn calls_are_redirected_and_other_uses_stay() {
    let (sites, text) = replace(CALLS, "old", "new").unwrap();
    assert_eq!(sites, ["first.a", "first.c", "second.a"]);
    for part in ["%a = call i32 @new(i32 1)\n", "invoke i32 @new(", "global ptr @old", "%p(ptr @old)"] {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
    assert!(replace(CALLS, "old", "old").unwrap().0.is_empty());
}

#[test]
fn a_call_takes_the_new_convention_if_it_can() {
    assert!(replace(&CALLS.replace("musttail", ""), "old", "fast").unwrap().1.contains("invoke fastcc i32 @fast("));
    assert!(matches!(replace(CALLS, "old", "fast"), Err(ReplaceCallsError::Invalid(_))));
}

#[test]
fn a_mismatch_changes_nothing() {
    let message = |to| replace(CALLS, "old", to).unwrap_err().to_string();
    assert_eq!(message("wide"), "`@wide` cannot stand in for `@old`: its type is `i64 (i32)`, not `i32 (i32)`");
    assert_eq!(message("extended"), "`@extended` cannot stand in for `@old`: they differ in `signext` on parameter 1");
    assert_eq!(message("table"), "`@table` is not a function");
    assert!(matches!(replace(CALLS, "old", "absent"), Err(ReplaceCallsError::UnknownGlobal(_))));
}

#[test]
fn one_overload_of_an_intrinsic_is_replaced() {
    let text = "
        declare double @llvm.sqrt.f64(double)
        declare float @llvm.sqrt.f32(float)
        declare double @root(double)
        define void @f(double %x, float %y) {
          %a = call double @llvm.sqrt.f64(double %x)
          %b = call float @llvm.sqrt.f32(float %y)
          %c = call double @root(double %x)
          ret void
        }";
    assert_eq!(replace(text, "llvm.sqrt.f64", "root").unwrap().0, ["f.a"]);
    let (_, printed) = replace(text, "root", "llvm.sqrt.f64").unwrap();
    assert!(printed.contains("%c = call double @llvm.sqrt.f64("), "{printed}");
}
