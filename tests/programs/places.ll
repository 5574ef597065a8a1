; ModuleID = 'places.c'
source_filename = "places.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: nounwind
define i32 @measure(i32 noundef %0, i32 noundef %1) #0 !dbg !5 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !10, !DIExpression(), !13)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !11, !DIExpression(), !14)
  %6 = load i32, ptr %3, align 4, !dbg !15
  %7 = icmp sgt i32 %6, 100, !dbg !17
  br i1 %7, label %8, label %9, !dbg !18

8:                                                ; preds = %2
  call void @llvm.trap(), !dbg !19
  br label %9, !dbg !19

9:                                                ; preds = %8, %2
  call void @llvm.lifetime.start.p0(ptr %5) #4, !dbg !20
    #dbg_declare(ptr %5, !12, !DIExpression(), !21)
  %10 = load i32, ptr %3, align 4, !dbg !22
  %11 = call i32 @report(i32 noundef %10), !dbg !23
  %12 = load i32, ptr %4, align 4, !dbg !24
  %13 = add nsw i32 %11, %12, !dbg !25
  store i32 %13, ptr %5, align 4, !dbg !26
  %14 = load i32, ptr %5, align 4, !dbg !27
  %15 = load i32, ptr %4, align 4, !dbg !28
  %16 = call i32 @ratio(i32 noundef %14, i32 noundef %15), !dbg !29
  call void @llvm.lifetime.end.p0(ptr %5) #4, !dbg !30
  ret i32 %16, !dbg !31
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

declare !dbg !32 i32 @report(i32 noundef) #3

; Function Attrs: nounwind
define internal i32 @ratio(i32 noundef %0, i32 noundef %1) #0 !dbg !35 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
    #dbg_declare(ptr %3, !37, !DIExpression(), !39)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !38, !DIExpression(), !40)
  %5 = load i32, ptr %3, align 4, !dbg !41
  %6 = load i32, ptr %4, align 4, !dbg !42
  %7 = sdiv i32 %5, %6, !dbg !43
  ret i32 %7, !dbg !44
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "places.c", directory: ".", checksumkind: CSK_MD5, checksum: "6fe009571744509f9c2f91f6dcdefdd7", source: "// For the test of source maps, which names these lines.\0Aint report(int);\0A\0Astatic int ratio(int a, int b) {\0A  return a / b;\0A}\0A\0Aint measure(int a, int b) {\0A  if (a > 100)\0A    __builtin_trap();\0A  int sum = report(a) + b;\0A  return ratio(sum, b);\0A}\0A")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = distinct !DISubprogram(name: "measure", scope: !1, file: !1, line: 8, type: !6, scopeLine: 8, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !9, keyInstructions: true)
!6 = !DISubroutineType(types: !7)
!7 = !{!8, !8, !8}
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{!10, !11, !12}
!10 = !DILocalVariable(name: "a", arg: 1, scope: !5, file: !1, line: 8, type: !8)
!11 = !DILocalVariable(name: "b", arg: 2, scope: !5, file: !1, line: 8, type: !8)
!12 = !DILocalVariable(name: "sum", scope: !5, file: !1, line: 11, type: !8)
!13 = !DILocation(line: 8, column: 17, scope: !5)
!14 = !DILocation(line: 8, column: 24, scope: !5)
!15 = !DILocation(line: 9, column: 7, scope: !16)
!16 = distinct !DILexicalBlock(scope: !5, file: !1, line: 9, column: 7)
!17 = !DILocation(line: 9, column: 9, scope: !16, atomGroup: 1, atomRank: 2)
!18 = !DILocation(line: 9, column: 9, scope: !16, atomGroup: 1, atomRank: 1)
!19 = !DILocation(line: 10, column: 5, scope: !16)
!20 = !DILocation(line: 11, column: 3, scope: !5)
!21 = !DILocation(line: 11, column: 7, scope: !5)
!22 = !DILocation(line: 11, column: 20, scope: !5)
!23 = !DILocation(line: 11, column: 13, scope: !5)
!24 = !DILocation(line: 11, column: 25, scope: !5)
!25 = !DILocation(line: 11, column: 23, scope: !5, atomGroup: 2, atomRank: 2)
!26 = !DILocation(line: 11, column: 7, scope: !5, atomGroup: 2, atomRank: 1)
!27 = !DILocation(line: 12, column: 16, scope: !5)
!28 = !DILocation(line: 12, column: 21, scope: !5)
!29 = !DILocation(line: 12, column: 10, scope: !5, atomGroup: 4, atomRank: 2)
!30 = !DILocation(line: 13, column: 1, scope: !5)
!31 = !DILocation(line: 12, column: 3, scope: !5, atomGroup: 4, atomRank: 1)
!32 = !DISubprogram(name: "report", scope: !1, file: !1, line: 2, type: !33, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!33 = !DISubroutineType(types: !34)
!34 = !{!8, !8}
!35 = distinct !DISubprogram(name: "ratio", scope: !1, file: !1, line: 4, type: !6, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !36, keyInstructions: true)
!36 = !{!37, !38}
!37 = !DILocalVariable(name: "a", arg: 1, scope: !35, file: !1, line: 4, type: !8)
!38 = !DILocalVariable(name: "b", arg: 2, scope: !35, file: !1, line: 4, type: !8)
!39 = !DILocation(line: 4, column: 22, scope: !35)
!40 = !DILocation(line: 4, column: 29, scope: !35)
!41 = !DILocation(line: 5, column: 10, scope: !35)
!42 = !DILocation(line: 5, column: 14, scope: !35)
!43 = !DILocation(line: 5, column: 12, scope: !35, atomGroup: 1, atomRank: 2)
!44 = !DILocation(line: 5, column: 3, scope: !35, atomGroup: 1, atomRank: 1)
