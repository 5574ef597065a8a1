//! The inliner's costs, on callees of a generated size, and its copies of scopes.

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
fn the_cold_half_of_a_shared_function_stays_apart() {
    let call = |name: &str, to: &str| {
        format!("define i32 @{name}(i32 %x, i1 %c) {{\n%r = call i32 @{to}(i32 %x, i1 %c)\nret i32 %r\n}}\n")
    };
    let text = callee(&format!("internal {G} cold"), 30) + "\n" + &call("grow", "g") + &call("a", "grow");
    optimize("inline", &text).function("grow").lacks("call");
    optimize("inline", &(text + &call("b", "grow"))).function("b").has("call i32 @g(");
}
