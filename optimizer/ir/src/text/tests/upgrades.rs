//! What older versions of LLVM and lax generators write becomes LLVM 22's dialect.

use super::round_trips::DEBUG_INFO;
use super::{assert_becomes, lines, read};
use crate::text::{ReadOptions, parse};
use crate::{Intrinsic, Serial};

#[test]
fn typed_pointers_and_other_names_for_types() {
    assert_becomes(
        "%word = type i32  %list = type { %list*, %word (i8*, ...)*, %word addrspace(1)** }
         @head = global %list { %list* bitcast (i8** @other to %list*), i32 (i8*, ...)* null, i32 addrspace(1)** null }
         @other = external global i8*",
        "%list = type { ptr, ptr, ptr }
         @head = global %list { ptr @other, ptr null, ptr null }
         @other = external global ptr",
    );
}

#[test]
fn old_attributes() {
    assert_becomes(
        "declare void @f(i8* nocapture readonly) argmemonly readonly align 8
         declare void @g() #0  attributes #0 = { inaccessiblemem_or_argmemonly nounwind }",
        "declare void @f(ptr readonly captures(none)) #0 align 8
         declare void @g() #1
         attributes #0 = { memory(argmem: read) }
         attributes #1 = { nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) }",
    );
}

#[test]
fn missing_alignments_follow_the_layout() {
    assert_becomes(
        r#"target datalayout = "i16:16:64"
           define void @f() { %p = alloca i16  load i16, ptr %p  atomicrmw add ptr %p, i64 1 seq_cst  ret void }"#,
        r#"target datalayout = "i16:16:64"
           define void @f() {
           %p = alloca i16, align 8
           %1 = load i16, ptr %p, align 2
           %2 = atomicrmw add ptr %p, i64 1 seq_cst, align 8
           ret void
           }"#,
    );
    assert_eq!(read("").cx.data_layout().pointer_bits(0), 32);
}

#[test]
fn old_signatures_of_intrinsics() {
    assert_becomes(
        "declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
         declare <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>*, i32, <2 x i1>, <2 x i8>)
         define void @f(i8* %p, <2 x i1> %m) {
           %a = alloca i32
           %b = bitcast i32* %a to i8*
           call void @llvm.lifetime.start.p0i8(i64 4, i8* %b)
           call void @llvm.lifetime.start.p0i8(i64 4, i8* %p)
           call <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>* null, i32 2, <2 x i1> %m, <2 x i8> undef)
           ret void
         }",
        "define void @f(ptr %p, <2 x i1> %m) {
           %a = alloca i32, align 4
           %b = bitcast ptr %a to ptr
           call void @llvm.lifetime.start.p0(ptr %a)
           %1 = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 2 null, <2 x i1> %m, <2 x i8> undef)
           ret void
         }
         declare void @llvm.lifetime.start.i64(i64)
         declare void @llvm.lifetime.start.p0(ptr captures(none))
         declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)",
    );
}

#[test]
fn intrinsics_without_a_declaration_or_suffix() {
    let text = "define void @f() { call i8 @llvm.umax(i8 1, i8 2)  call void @llvm.novel.p0i8(i8* null)  ret void }";
    assert_becomes(
        text,
        "define void @f() {
           %1 = call i8 @llvm.umax.i8(i8 1, i8 2)
           call void @llvm.novel.p0(ptr null)
           ret void
         }
         declare void @llvm.novel.p0(ptr)
         declare i8 @llvm.umax.i8(i8, i8)",
    );
    let module = read(text);
    let function = module.definitions().next().unwrap();
    assert_eq!(
        function.insts().map(|inst| function.intrinsic(inst)).collect::<Vec<_>>(),
        [Some(Intrinsic::UMax), None, None]
    );
}

#[test]
fn a_longer_name_is_another_intrinsic() {
    let known = |name: &str| Intrinsic::from_name(name.as_bytes());
    assert_eq!(known("llvm.memcpy.p0i8.p0i8.i64"), Some(Intrinsic::MemCpy));
    assert_eq!(known("llvm.memcpy.inline.p0.p0.i32"), Some(Intrinsic::MemCpyInline));
    assert_eq!(known("llvm.memcpy.element.unordered.atomic.p0.p0.i32"), None);
    assert_eq!(known("memcpy"), None);
    for &intrinsic in Intrinsic::ALL {
        assert_eq!(known(&format!("llvm.{intrinsic}.v2f32")), Some(intrinsic));
    }
}

#[test]
fn retired_expressions_fold_or_become_instructions() {
    assert_becomes(
        "@g = global i32 shl (i32 zext (i8 -1 to i32), i32 1)
         @wide = global i128 zext (i64 ptrtoint (ptr @g to i64) to i128)
         define i64 @f() {
           br label %next
         next:
           %x = phi i64 [ udiv (i64 ptrtoint (ptr @g to i64), i64 3), %0 ]
           ret i64 %x
         }",
        "@g = global i32 510
         @wide = global i128 ptrtoint (ptr @g to i128)
         define i64 @f() {
           %1 = udiv i64 ptrtoint (ptr @g to i64), 3
           br label %next
         next:
           %x = phi i64 [ %1, %0 ]
           ret i64 %x
         }",
    );
}

#[test]
fn debug_calls_become_records() {
    let nodes = "!0 = !DILocalVariable(name: \"x\")\n!1 = !DILocation(line: 1, scope: !0)";
    assert_becomes(
        &format!(
            "define void @f(i32* %p) {{
               call void @llvm.dbg.declare(metadata i32* %p, metadata !0, metadata !DIExpression()), !dbg !1
               tail call void @llvm.dbg.addr(metadata i32* %p, metadata !0, metadata !DIExpression()) #0, !dbg !1
               ret void
             }}
             declare void @llvm.dbg.declare(metadata, metadata, metadata)\n{nodes}"
        ),
        &format!(
            "define void @f(ptr %p) {{
               #dbg_declare(ptr %p, !0, !DIExpression(), !1)
               #dbg_value(ptr %p, !0, !DIExpression(DW_OP_deref), !1)
               ret void
             }}\n{nodes}"
        ),
    );
}

#[test]
fn names_and_debug_information_can_be_discarded() {
    let options = ReadOptions { discard_names: true, discard_debug_info: true };
    let printed = parse(DEBUG_INFO.as_bytes(), &options, &Serial).unwrap().to_string();
    let wanted = r#"define void @f(i32 %0, ptr %1) {
          %3 = add i32 %0, 1
          call void @llvm.mystery(metadata i32 %3, metadata i8 1, metadata !"text", metadata !0)
          ret void, !llvm.loop !1
        }
        declare void @llvm.mystery(metadata, metadata, metadata, metadata)
        !0 = !{null, ptr @f, !"\01"}
        !1 = distinct !{!1}"#;
    assert_eq!(lines(&printed), lines(wanted));
}
