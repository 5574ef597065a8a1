; A record of an inlined call's result keeps that result's type when the result has gone.
; RUN: llathe opt -passes='inline,function(instcombine)' %s
; CHECK: #dbg_value(i32 poison

define internal i32 @pick(i1 %which, i32 %x) !dbg !3 {
  br i1 %which, label %first, label %second
first:
  %twice = add i32 %x, %x
  ret i32 %twice
second:
  ret i32 %x
}

define void @ignore(i1 %which, i32 %x) !dbg !4 {
  %result = call i32 @pick(i1 %which, i32 %x), !dbg !6
    #dbg_value(i32 %result, !5, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pick", unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "ignore", unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "result", scope: !4)
!6 = !DILocation(line: 1, scope: !4)
