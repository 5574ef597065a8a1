use crate::support::{Output, optimize};

const PRELUDE: &str = r#"
    @g = global i32 0
    @h = global i32 0
    @table = constant [2 x i32] [i32 5, i32 6]
    declare void @unknown()
    declare void @escape(ptr)
    declare void @reads(ptr) memory(read)
    !0 = !{!"root"}
    !1 = !{!"char", !0, i64 0}
    !2 = !{!"int", !1, i64 0}
    !3 = !{!"float", !1, i64 0}
    !4 = !{!"pair", !2, i64 0, !2, i64 4}
    !10 = !{!1, !1, i64 0}
    !11 = !{!2, !2, i64 0}
    !12 = !{!3, !3, i64 0}
    !13 = !{!4, !2, i64 0}
    !14 = !{!4, !2, i64 4}
    !20 = distinct !{!20}
    !21 = distinct !{!21, !20}
    !22 = !{!21}
    !30 = !{i32 0, i32 2}"#;

fn gvn(body: &str) -> Output {
    let head = "define i32 @f(ptr %p, ptr %q, ptr noalias %own, i32 %x, i32 %y, i1 %c) {\nentry:";
    optimize("gvn", &format!("{head}\n{body}\n}}\n{PRELUDE}")).function("f")
}

/// Whether 7, stored to `pointer`, is still known to be there after `between`.
fn survives(pointer: &str, between: &str) -> bool {
    let body =
        format!("%a = alloca i32\nstore i32 7, ptr {pointer}\n{between}\n%r = load i32, ptr {pointer}\nret i32 %r");
    gvn(&body).text().contains("ret i32 7")
}

#[test]
fn a_store_is_forwarded_past_writes_elsewhere() {
    for (pointer, between) in [
        ("%p", "%n = getelementptr i8, ptr %p, i32 4\nstore i32 0, ptr %n"),
        ("@g", "store i32 0, ptr @h"),
        ("%own", "store i32 0, ptr %p"),
        ("%a", "call void @unknown()"),
        ("%p", "call void @reads(ptr %p)"),
        ("%p, !tbaa !11", "store float 0.0, ptr %q, !tbaa !12"),
        ("%p, !tbaa !13", "store i32 0, ptr %q, !tbaa !14"),
        ("%p, !alias.scope !22", "store i32 0, ptr %q, !noalias !22"),
    ] {
        assert!(survives(pointer, between), "{pointer} past {between}");
    }
}

#[test]
fn a_store_is_not_forwarded_past_what_may_overwrite_it() {
    for (pointer, between) in [
        ("%p", "store i32 0, ptr %q"),
        ("%p", "%n = getelementptr i8, ptr %p, i32 3\nstore i32 0, ptr %n"),
        ("%p", "%n = getelementptr i32, ptr %p, i32 %x\nstore i32 0, ptr %n"),
        ("@g", "store i32 0, ptr %p"),
        ("@g", "call void @unknown()"),
        ("%a", "call void @escape(ptr %a)"),
        ("%a", "%s = select i1 %c, ptr %a, ptr %p\nstore i32 0, ptr %s"),
        ("%a", "store ptr %a, ptr %p\n%l = load volatile ptr, ptr %q\nstore i32 0, ptr %l"),
        ("%p", "fence acquire"),
        ("%p", "call void @llvm.memset(ptr %q, i8 0, i32 %x, i1 false)"),
        ("%p, !tbaa !11", "store i8 0, ptr %q, !tbaa !10"),
        ("%p, !tbaa !14", "store i32 0, ptr %q, !tbaa !11"),
    ] {
        assert!(!survives(pointer, between), "{pointer} past {between}");
    }
}

#[test]
fn parts_of_stores_fills_and_constant_copies_are_forwarded() {
    let load = "%n = getelementptr i8, ptr %p, i32 4\n%r = load i32, ptr %n\nret i32 %r";
    gvn(&format!("store i64 u0x0000000900000001, ptr %p\n{load}")).lacks("load");
    gvn(&format!("call void @llvm.memset(ptr %p, i8 1, i32 8, i1 false)\n{load}")).has("ret i32 16843009");
    gvn(&format!("call void @llvm.memcpy(ptr %p, ptr @table, i32 8, i1 false)\n{load}")).has("ret i32 6");
    gvn(&format!("call void @llvm.memset(ptr %p, i8 1, i32 7, i1 false)\n{load}")).has("load");
}

#[test]
fn merged_instructions_keep_only_shared_promises() {
    gvn("%a = add nsw i32 %x, %y\n%b = add i32 %y, %x\n%r = mul i32 %a, %b\nret i32 %r").counts("add", 1).lacks("nsw");
    gvn("%a = load i32, ptr %p, !range !30\n%b = load i32, ptr %p\n%r = mul i32 %a, %b\nret i32 %r")
        .counts("load", 1)
        .lacks("!range");
}

#[test]
fn a_branch_decides_later_tests_but_never_swaps_pointers() {
    gvn("%is = icmp eq i32 %x, 3\nbr i1 %is, label %yes, label %no\nyes: ret i32 %x\nno: ret i32 %x")
        .has("ret i32 3")
        .has("ret i32 %x");
    gvn("%is = icmp eq ptr %p, @g\nbr i1 %is, label %yes, label %no\nyes: store i32 1, ptr %p\nret i32 0\nno: ret i32 1")
        .has("store i32 1, ptr %p");
}

#[test]
fn values_from_both_sides_meet_in_a_phi() {
    gvn("br i1 %c, label %a, label %b
         a: store i32 %x, ptr %p
         br label %end
         b: store i32 %y, ptr %p
         br label %end
         end: %r = load i32, ptr %p
         ret i32 %r")
    .lacks("load")
    .has("[ %x, %a ]")
    .has("[ %y, %b ]");
}

fn in_loop(load: &str, write: &str) -> String {
    let out = gvn(&format!(
        "store i32 7, ptr {load}
         br label %loop
         loop: %r = load i32, ptr {load}
         {write}
         br i1 %c, label %loop, label %end
         end: ret i32 %r"
    ));
    out.text().split_once("loop:").unwrap().1.to_owned()
}

#[test]
fn a_write_later_in_a_loop_reaches_the_next_load() {
    assert!(in_loop("@g", "store i32 %x, ptr @h").contains("ret i32 7"));
    assert!(in_loop("%p", "store i32 %x, ptr %q").contains("load"));
}

#[test]
fn scopes_say_nothing_across_iterations() {
    let write = "store i32 %x, ptr %q, !noalias !22\ncall void @llvm.experimental.noalias.scope.decl(metadata !22)";
    assert!(in_loop("%p, !alias.scope !22", write).contains("load"));
}

#[test]
fn unused_load_goes_but_volatile_load_stays() {
    let text = "define void @f(ptr %p) {
        %next = getelementptr i8, ptr %p, i32 4
        %plain = load i32, ptr %next
        %device = load volatile i32, ptr %p
        ret void }";
    optimize("dce", text).counts("load", 1).has("load volatile").lacks("getelementptr");
}
