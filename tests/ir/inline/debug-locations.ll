; An inlined location names the call that it came through. A caller without debug information gets none.
; RUN: llathe opt -passes=inline %s
; COUNT-1: inlinedAt:
; RUN: llathe opt -passes=inline %s
; CHECK-LABEL: @plain(
; CHECK: add i32
; COUNT-0: , !dbg
; CHECK: distinct !DILocation(line: 7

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
!6 = !DILocation(line: 7, scope: !4)
