; A variable that is split is described in fragments.
; RUN: llathe opt -passes=sroa %s
; COUNT-0: #dbg_declare
; CHECK: #dbg_value(i32 %x
; CHECK-SAME: DW_OP_LLVM_fragment, 0, 32
; CHECK: #dbg_value(i32 %y
; CHECK-SAME: DW_OP_LLVM_fragment, 32, 32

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
!6 = !DILocation(line: 1, scope: !3)
