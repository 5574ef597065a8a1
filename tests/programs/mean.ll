; ModuleID = 'mean.a921d3df6c8bd9eb-cgu.0'
source_filename = "mean.a921d3df6c8bd9eb-cgu.0"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-unknown"

; <u32>::wrapping_add
; Function Attrs: alwaysinline nounwind
define internal noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_add(i32 noundef %self, i32 noundef %rhs) unnamed_addr #0 !dbg !5 {
start:
  %rhs.dbg.spill = alloca [4 x i8], align 4
  %self.dbg.spill = alloca [4 x i8], align 4
  store i32 %self, ptr %self.dbg.spill, align 4
    #dbg_declare(ptr %self.dbg.spill, !14, !DIExpression(), !17)
  store i32 %rhs, ptr %rhs.dbg.spill, align 4
    #dbg_declare(ptr %rhs.dbg.spill, !15, !DIExpression(), !18)
  %_0 = add i32 %self, %rhs, !dbg !19
  ret i32 %_0, !dbg !20
}

; Function Attrs: nounwind
define dso_local noundef i32 @mean(i32 noundef %a, i32 noundef %b) unnamed_addr #1 !dbg !21 {
start:
  %sum.dbg.spill = alloca [4 x i8], align 4
  %b.dbg.spill = alloca [4 x i8], align 4
  %a.dbg.spill = alloca [4 x i8], align 4
  %_0 = alloca [4 x i8], align 4
  store i32 %a, ptr %a.dbg.spill, align 4
    #dbg_declare(ptr %a.dbg.spill, !25, !DIExpression(), !29)
  store i32 %b, ptr %b.dbg.spill, align 4
    #dbg_declare(ptr %b.dbg.spill, !26, !DIExpression(), !30)
; call <u32>::wrapping_add
  %sum = call noundef i32 @_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_add(i32 noundef %a, i32 noundef %b) #2, !dbg !31
  store i32 %sum, ptr %sum.dbg.spill, align 4, !dbg !31
    #dbg_declare(ptr %sum.dbg.spill, !27, !DIExpression(), !32)
  switch i32 %sum, label %bb4 [
    i32 0, label %bb3
    i32 1, label %bb2
  ], !dbg !33

bb4:                                              ; preds = %start
  %0 = udiv i32 %sum, 2, !dbg !34
  store i32 %0, ptr %_0, align 4, !dbg !34
  br label %bb5, !dbg !35

bb3:                                              ; preds = %start
  store i32 7, ptr %_0, align 4, !dbg !36
  br label %bb5, !dbg !36

bb2:                                              ; preds = %start
  store i32 40, ptr %_0, align 4, !dbg !37
  br label %bb5, !dbg !37

bb5:                                              ; preds = %bb4, %bb2, %bb3
  %1 = load i32, ptr %_0, align 4, !dbg !38, !noundef !16
  ret i32 %1, !dbg !38
}

attributes #0 = { alwaysinline nounwind "target-cpu"="generic" }
attributes #1 = { nounwind "target-cpu"="generic" }
attributes #2 = { alwaysinline nounwind }

!llvm.ident = !{!0}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!3, !4}

!0 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!1 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !2, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false)
!2 = !DIFile(filename: "mean.rs/@/mean.a921d3df6c8bd9eb-cgu.0", directory: ".")
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(name: "wrapping_add", linkageName: "_RNvMs6_NtCsgXGp5Oqx2Ny_4core3numm12wrapping_add", scope: !7, file: !6, line: 2456, type: !10, scopeLine: 2456, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !1, templateParams: !16, retainedNodes: !13)
!6 = !DIFile(filename: "library/core/src/num/uint_macros.rs", directory: "/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860", checksumkind: CSK_MD5, checksum: "de2f29a3485fc28d710ba6c3062e6efa")
!7 = !DINamespace(name: "{impl#8}", scope: !8)
!8 = !DINamespace(name: "num", scope: !9)
!9 = !DINamespace(name: "core", scope: null)
!10 = !DISubroutineType(types: !11)
!11 = !{!12, !12, !12}
!12 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!13 = !{!14, !15}
!14 = !DILocalVariable(name: "self", arg: 1, scope: !5, file: !6, line: 2456, type: !12)
!15 = !DILocalVariable(name: "rhs", arg: 2, scope: !5, file: !6, line: 2456, type: !12)
!16 = !{}
!17 = !DILocation(line: 2456, column: 35, scope: !5)
!18 = !DILocation(line: 2456, column: 41, scope: !5)
!19 = !DILocation(line: 2457, column: 13, scope: !5)
!20 = !DILocation(line: 2458, column: 10, scope: !5)
!21 = distinct !DISubprogram(name: "mean", scope: !23, file: !22, line: 3, type: !10, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !1, templateParams: !16, retainedNodes: !24)
!22 = !DIFile(filename: "mean.rs", directory: ".", checksumkind: CSK_MD5, checksum: "4a8ea8dcdfd14e901c1d9c78ba3fef13", source: "// Gr\C3\B6\C3\9Fe: \22half\22 of a sum, with a \\ in a comment.\0A#[unsafe(no_mangle)]\0Apub fn mean(a: u32, b: u32) -> u32 {\0A    let sum = a.wrapping_add(b);\0A    match sum {\0A        0 => 7,\0A        1 => 40,\0A        _ => sum / 2,\0A    }\0A}\0A")
!23 = !DINamespace(name: "mean", scope: null)
!24 = !{!25, !26, !27}
!25 = !DILocalVariable(name: "a", arg: 1, scope: !21, file: !22, line: 3, type: !12)
!26 = !DILocalVariable(name: "b", arg: 2, scope: !21, file: !22, line: 3, type: !12)
!27 = !DILocalVariable(name: "sum", scope: !28, file: !22, line: 4, type: !12, align: 32)
!28 = distinct !DILexicalBlock(scope: !21, file: !22, line: 4, column: 5)
!29 = !DILocation(line: 3, column: 13, scope: !21)
!30 = !DILocation(line: 3, column: 21, scope: !21)
!31 = !DILocation(line: 4, column: 17, scope: !21)
!32 = !DILocation(line: 4, column: 9, scope: !28)
!33 = !DILocation(line: 5, column: 5, scope: !28)
!34 = !DILocation(line: 8, column: 14, scope: !28)
!35 = !DILocation(line: 8, column: 20, scope: !28)
!36 = !DILocation(line: 6, column: 14, scope: !28)
!37 = !DILocation(line: 7, column: 14, scope: !28)
!38 = !DILocation(line: 10, column: 2, scope: !21)
