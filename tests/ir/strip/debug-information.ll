; Each strip pass removes its own part.
; RUN: llathe opt -passes=strip %s
; COUNT-0: !DI
; COUNT-0: %result
; COUNT-0: @local
; CHECK: @kept
; RUN: llathe opt -passes=strip<only-debug> %s
; COUNT-0: !DI
; CHECK: %result
; RUN: llathe opt -passes=strip-nondebug %s
; CHECK: #dbg_value
; COUNT-0: %result
; RUN: llathe opt -passes=strip-debug-declare %s
; COUNT-0: #dbg_declare
; COUNT-0: alloca
; CHECK: #dbg_value
; RUN: llathe opt -passes=strip-dead-debug-info %s
; COUNT-0: gone
; CHECK: name: "kept"
; RUN: llathe opt -passes=strip-dead-prototypes %s
; COUNT-0: @unused
; CHECK: @local

; Other passes keep a record: it follows the result of an inlined call, and outlives a global that it names.
; RUN: llathe opt -passes=inline %s
; CHECK: #dbg_value(i32 %result
; RUN: llathe opt -passes=globaldce %s
; EDIT: #dbg_value(i32 %result => #dbg_value(ptr @local
; CHECK: #dbg_value(ptr poison

; The report lists what is described.
; RUN: llathe opt -passes=print<module-debuginfo> %s
; CHECK: Subprogram: f from a.c:3
; CHECK: Global variable: kept

@kept = global i32 0, !dbg !6
@local = internal global i32 0
declare void @unused()

define i32 @inner(i1 %c) !dbg !10 {
  br i1 %c, label %yes, label %no, !dbg !11
yes:
  ret i32 1, !dbg !11
no:
  ret i32 2, !dbg !11
}

define i32 @f(i1 %c) !dbg !3 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
  %result = call i32 @inner(i1 %c), !dbg !5
    #dbg_value(i32 %result, !4, !DIExpression(), !5)
  ret i32 %result, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!6, !8})
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 3, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3)
!5 = !DILocation(line: 4, scope: !3)
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "kept", scope: !0, isLocal: false, isDefinition: true)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "gone", scope: !0, isLocal: true, isDefinition: true)
!10 = distinct !DISubprogram(name: "inner", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 1, scope: !10)
