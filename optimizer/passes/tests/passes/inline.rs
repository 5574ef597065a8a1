use crate::support::optimize;

/// A function of `count` dependent multiplications that run only if `%slow` is set.
fn callee(head: &str, count: usize) -> String {
    let steps: String = (0..count).map(|i| format!("%v{} = mul i32 %v{i}, %v0\n", i + 1)).collect();
    format!(
        "define {head} {{
           br i1 %slow, label %long, label %short
         long:
           {steps}ret i32 %v{count}
         short:
           ret i32 0
         }}"
    )
}

fn is_inlined(pipeline: &str, head: &str, count: usize, slow: &str) -> bool {
    let caller = format!("define i32 @f(i32 %x, i1 %c) {{\n%r = call i32 @g(i32 %x, i1 {slow})\nret i32 %r\n}}");
    !optimize(pipeline, &format!("{}\n{caller}", callee(head, count))).function("f").text().contains("call")
}

const G: &str = "i32 @g(i32 %v0, i1 %slow)";

#[test]
fn cost_decides() {
    assert!(is_inlined("inline", G, 10, "%c"));
    assert!(!is_inlined("inline", G, 100, "%c"));
    assert!(is_inlined("inline<threshold=1000>", G, 100, "%c"));
    assert!(is_inlined("inline", G, 100, "false"), "a constant argument leaves little of it");
    assert!(is_inlined("inline", &format!("internal {G}"), 100, "%c"), "its only call");
}

#[test]
fn attributes_and_linkage_overrule_cost() {
    assert!(is_inlined("inline", &format!("{G} alwaysinline"), 1000, "%c"));
    for head in [format!("{G} noinline"), format!("weak {G}"), format!("{G} \"target-features\"=\"+simd128\"")] {
        assert!(!is_inlined("inline", &head, 1, "%c"), "{head}");
    }
}

#[test]
fn a_callee_does_not_take_on_its_callers_assumptions() {
    for (caller, callee) in [
        (r#""no-nans-fp-math"="true""#, ""),
        (r#""min-legal-vector-width"="0""#, r#""min-legal-vector-width"="512""#),
        ("", "null_pointer_is_valid"),
    ] {
        let text =
            format!("define void @g() {callee} {{ ret void }} define void @f() {caller} {{ call void @g() ret void }}");
        optimize("inline", &text).function("f").has("call");
    }
}

#[test]
fn recursion_ends() {
    let text = "
        define void @a() alwaysinline { call void @b() ret void }
        define void @b() alwaysinline { call void @a() ret void }
        define void @f() { call void @a() ret void }";
    optimize("inline", text).function("f").counts("call", 1);
}

#[test]
fn a_byval_argument_is_copied() {
    let text = "
        define void @g(ptr byval(i32) %copy) { store i32 1, ptr %copy ret void }
        define i32 @f() {
          %x = alloca i32
          store i32 2, ptr %x
          call void @g(ptr byval(i32) %x)
          %r = load i32, ptr %x
          ret i32 %r
        }";
    optimize("inline,sroa", text).function("f").has("ret i32 2");
}

#[test]
fn stack_use_is_bounded_and_tail_markers_go() {
    let text = "
        declare void @use(ptr)
        define void @g(i32 %n, ptr %p) alwaysinline {
          %buffer = alloca i8, i32 %n
          call void @use(ptr %buffer)
          tail call void @use(ptr %p)
          ret void
        }
        define void @f(i32 %n) {
          %mine = alloca i8
          call void @g(i32 %n, ptr %mine)
          ret void
        }";
    optimize("inline", text).function("f").has("stacksave").has("stackrestore").lacks("tail");
}

#[test]
fn exceptions_from_an_inlined_body_reach_the_outer_handler() {
    let text = "
        declare void @throws()
        declare i32 @personality(...)
        define i32 @g() personality ptr @personality {
          call void @throws()
          invoke void @throws() to label %done unwind label %inner
        done:
          ret i32 1
        inner:
          %e = landingpad {ptr, i32} cleanup
          resume {ptr, i32} %e
        }
        define i32 @f() personality ptr @personality {
        entry:
          %r = invoke i32 @g() to label %ok unwind label %outer
        ok:
          ret i32 %r
        outer:
          %code = phi i32 [9, %entry]
          %e = landingpad {ptr, i32} catch ptr null
          ret i32 %code
        }";
    optimize("inline", text).function("f").counts("invoke void @throws", 2).counts("catch ptr null", 2).lacks("resume");
}

#[test]
fn each_copy_gets_scopes_of_its_own() {
    let text = "
        define i32 @g(ptr %from, ptr %to) {
          call void @llvm.experimental.noalias.scope.decl(metadata !2)
          %v = load i32, ptr %from, !alias.scope !2
          store i32 0, ptr %to, !noalias !2
          ret i32 %v
        }
        define i32 @f(ptr %a, ptr %b, ptr %c, ptr %d) {
          call i32 @g(ptr %a, ptr %b)
          call i32 @g(ptr %c, ptr %d)
          %r = call i32 @g(ptr %a, ptr %b)
          ret i32 %r
        }
        !0 = distinct !{!0}
        !1 = distinct !{!1, !0}
        !2 = !{!1}";
    let out = optimize("inline", text);
    let copies = out.function("f");
    let lists: std::collections::BTreeSet<&str> =
        copies.text().split("!alias.scope ").skip(1).filter_map(|rest| rest.lines().next()).collect();
    assert_eq!(lists.len(), 3, "{}", out.text());
}

#[test]
fn locations_name_the_call_they_came_through() {
    let text = r#"
        define i32 @g(i32 %x) !dbg !3 {
          %y = add i32 %x, 1, !dbg !5
          ret i32 %y, !dbg !5
        }
        define i32 @f(i32 %x) !dbg !4 {
          %r = call i32 @g(i32 %x), !dbg !6
          ret i32 %r, !dbg !6
        }
        define i32 @plain(i32 %x) {
          %r = call i32 @g(i32 %x)
          ret i32 %r
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "g", file: !1, spFlags: DISPFlagDefinition, unit: !0)
        !4 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
        !5 = !DILocation(line: 2, scope: !3)
        !6 = !DILocation(line: 7, scope: !4)"#;
    let out = optimize("inline", text);
    out.counts("inlinedAt:", 1).has("distinct !DILocation(line: 7");
    out.function("plain").has("add i32").lacks("!dbg");
}

#[test]
fn the_cold_half_of_a_shared_function_stays_apart() {
    let call = |name: &str, to: &str| {
        format!("define i32 @{name}(i32 %x, i1 %c) {{\n%r = call i32 @{to}(i32 %x, i1 %c)\nret i32 %r\n}}\n")
    };
    let text = callee(&format!("internal {G} cold"), 30) + "\n" + &call("grow", "g") + &call("a", "grow");
    optimize("inline", &text).function("grow").lacks("call");
    optimize("inline", &(text + &call("b", "grow"))).function("b").has("call i32 @g(");
}

#[test]
fn a_function_that_is_about_to_be_absorbed_is_postponed() {
    let text = "
        define internal i32 @g(i32 %x) ATTRIBUTES {
          %dead = mul i32 %x, %x
          ret i32 %x
        }
        define i32 @f(i32 %x) {
          %r = call i32 @g(i32 %x)
          ret i32 %r
        }";
    let pipeline = "cgscc(inline<postpone>,function(dce))";
    let out = optimize(pipeline, &text.replace("ATTRIBUTES", ""));
    out.function("g").has("%dead");
    out.function("f").lacks("call").lacks("mul");
    optimize(pipeline, &text.replace("ATTRIBUTES", "noinline")).lacks("%dead");
    optimize("cgscc(inline,function(dce))", &text.replace("ATTRIBUTES", "")).lacks("%dead");
}
