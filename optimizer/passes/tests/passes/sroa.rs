use crate::support::optimize;

#[test]
fn variables_become_phis_only_where_they_are_live() {
    let text = "
        define i32 @f(i1 %c) {
          %x = alloca i32
          %unread = alloca i32
          br i1 %c, label %a, label %b
        a:
          store i32 1, ptr %x
          store i32 1, ptr %unread
          br label %end
        b:
          store i32 2, ptr %x
          br label %end
        end:
          %r = load i32, ptr %x
          ret i32 %r
        }";
    for pass in ["mem2reg", "sroa"] {
        optimize(pass, text).lacks("alloca").counts("phi", 1).has("[ 1, %a ]").has("[ 2, %b ]");
    }
}

#[test]
fn volatile_and_escaping_allocas_stay() {
    let text = "
        declare void @escape(ptr)
        define i32 @f() {
          %device = alloca i32
          %shared = alloca i32
          store volatile i32 1, ptr %device
          store i32 2, ptr %shared
          call void @escape(ptr %shared)
          %r = load i32, ptr %shared
          ret i32 %r
        }";
    for pass in ["mem2reg", "sroa"] {
        optimize(pass, text).counts("alloca", 2).has("ret i32 %r");
    }
}

#[test]
fn an_address_kept_in_another_variable_does_not_escape() {
    let text = "
        define i32 @f() {
          %x = alloca i32
          %p = alloca ptr
          store ptr %x, ptr %p
          %q = load ptr, ptr %p
          store i32 7, ptr %q
          %r = load i32, ptr %x
          ret i32 %r
        }";
    optimize("mem2reg", text).lacks("alloca").has("ret i32 7");
}

#[test]
fn fields_pass_through_a_chain_of_copies() {
    let text = "
        define double @f(double %x, i32 %n) {
          %a = alloca {i32, double, [20 x i8]}
          %b = alloca {i32, double, [20 x i8]}
          %c = alloca {i32, double, [20 x i8]}
          store i32 %n, ptr %a
          %ax = getelementptr i8, ptr %a, i32 8
          store double %x, ptr %ax
          call void @llvm.memcpy(ptr %b, ptr %a, i32 40, i1 false)
          call void @llvm.memmove(ptr %c, ptr %b, i32 40, i1 false)
          %cx = getelementptr {i32, double, [20 x i8]}, ptr %c, i32 0, i32 1
          %r = load double, ptr %cx
          ret double %r
        }";
    optimize("sroa", text).function("f").lacks("alloca").lacks("call").has("ret double %x");
}

#[test]
fn overlapping_accesses_follow_the_byte_order() {
    let body = "
        define i32 @f() {
          %x = alloca i32
          store i32 u0x11223344, ptr %x
          %second = getelementptr i8, ptr %x, i32 1
          store i8 0, ptr %second
          %r = load i32, ptr %x
          ret i32 %r
        }";
    for (order, expected) in [("e", 0x1122_0044), ("E", 0x1100_3344)] {
        let text = format!("target datalayout = \"{order}\"\n{body}");
        optimize("sroa,gvn", &text).lacks("alloca").has(&format!("ret i32 {expected}"));
    }
}

#[test]
fn poison_in_one_field_does_not_reach_its_neighbour() {
    let text = "
        define i8 @f(i8 %x) {
          %pair = alloca i16
          store i16 poison, ptr %pair
          store i8 %x, ptr %pair
          %r = load i8, ptr %pair
          ret i8 %r
        }";
    optimize("sroa", text).has("ret i8 %x");
}

#[test]
fn a_filled_buffer_is_written_straight_to_its_destination() {
    let text = "
        define void @f(ptr %out, i32 %n) {
          %t = alloca [64 x i8]
          call void @llvm.memset(ptr %t, i8 1, i32 64, i1 false)
          store i32 %n, ptr %t
          call void @llvm.memcpy(ptr %out, ptr %t, i32 64, i1 false)
          ret void
        }";
    optimize("sroa", text).function("f").lacks("alloca").has("store i32 %n, ptr %out").has("i8 1, i32 60");
}

#[test]
fn loads_through_a_select_or_phi_are_speculated() {
    let text = "
        define i32 @f(i1 %c, i32 %x, i32 %y, ptr %other) {
        entry:
          %a = alloca i32
          %b = alloca i32
          store i32 %x, ptr %a
          store i32 %y, ptr %b
          %p = select i1 %c, ptr %a, ptr %b
          %first = load i32, ptr %p
          br i1 %c, label %side, label %end
        side:
          br label %end
        end:
          %q = phi ptr [%a, %entry], [%other, %side]
          %second = load i32, ptr %q
          %r = add i32 %first, %second
          ret i32 %r
        }";
    optimize("sroa", text).lacks("alloca").has("select i1 %c, i32 %x, i32 %y").counts("load", 1);
}

#[test]
fn a_pointer_that_may_be_invalid_is_not_loaded_early() {
    let text = "
        define i32 @f(i1 %c, ptr %other) {
          %a = alloca i32
          store i32 1, ptr %a
          %p = select i1 %c, ptr %a, ptr %other
          %r = load i32, ptr %p
          ret i32 %r
        }";
    optimize("sroa", text).has("load i32, ptr %p");
}

#[test]
fn a_variable_index_keeps_the_array() {
    let text = "
        define i32 @f(i32 %i) {
          %a = alloca [2 x i32]
          store [2 x i32] [i32 1, i32 2], ptr %a
          %p = getelementptr i32, ptr %a, i32 %i
          %r = load i32, ptr %p
          ret i32 %r
        }";
    optimize("sroa", text).has("alloca [2 x i32]");
}

#[test]
fn a_split_variable_is_described_in_fragments() {
    let text = r#"
        define i32 @f(i32 %x, i32 %y) !dbg !3 {
          %pair = alloca {i32, i32}
            #dbg_declare(ptr %pair, !4, !DIExpression(), !6)
          store i32 %x, ptr %pair
          %second = getelementptr i8, ptr %pair, i32 4
          store i32 %y, ptr %second
          %a = load i32, ptr %pair
          %b = load i32, ptr %second
          %r = add i32 %a, %b
          ret i32 %r
        }
        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!2}
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
        !1 = !DIFile(filename: "a.c", directory: "")
        !2 = !{i32 2, !"Debug Info Version", i32 3}
        !3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
        !4 = !DILocalVariable(name: "pair", scope: !3, type: !5)
        !5 = !DICompositeType(tag: DW_TAG_structure_type, size: 64)
        !6 = !DILocation(line: 1, scope: !3)"#;
    let out = optimize("sroa", text);
    out.lacks("#dbg_declare").has("#dbg_value(i32 %x").has("#dbg_value(i32 %y");
    out.has("DW_OP_LLVM_fragment, 0, 32").has("DW_OP_LLVM_fragment, 32, 32");
}
