; ModuleID = 'matrix.c'
source_filename = "matrix.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: nounwind
define hidden void @multiply(i32 noundef %n, ptr noalias noundef %out, ptr noundef %a, ptr noundef %b) #0 !dbg !9 {
entry:
  %n.addr = alloca i32, align 4
  %out.addr = alloca ptr, align 4
  %a.addr = alloca ptr, align 4
  %b.addr = alloca ptr, align 4
  %i = alloca i32, align 4
  %j = alloca i32, align 4
  %sum = alloca float, align 4
  %k = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !5
    #dbg_declare(ptr %n.addr, !19, !DIExpression(), !33)
  store ptr %out, ptr %out.addr, align 4, !tbaa !34
    #dbg_declare(ptr %out.addr, !20, !DIExpression(), !33)
  store ptr %a, ptr %a.addr, align 4, !tbaa !34
    #dbg_declare(ptr %a.addr, !21, !DIExpression(), !33)
  store ptr %b, ptr %b.addr, align 4, !tbaa !34
    #dbg_declare(ptr %b.addr, !22, !DIExpression(), !33)
    #dbg_declare(ptr %i, !23, !DIExpression(), !37)
  store i32 0, ptr %i, align 4, !dbg !38, !tbaa !5
  br label %for.cond, !dbg !37

for.cond:                                         ; preds = %for.inc17, %entry
  %0 = load i32, ptr %i, align 4, !dbg !39, !tbaa !5
  %1 = load i32, ptr %n.addr, align 4, !dbg !39, !tbaa !5
  %cmp = icmp slt i32 %0, %1, !dbg !40
  br i1 %cmp, label %for.body, label %for.end19, !dbg !41

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %j, !25, !DIExpression(), !42)
  store i32 0, ptr %j, align 4, !dbg !43, !tbaa !5
  br label %for.cond1, !dbg !42

for.cond1:                                        ; preds = %for.inc14, %for.body
  %2 = load i32, ptr %j, align 4, !dbg !44, !tbaa !5
  %3 = load i32, ptr %n.addr, align 4, !dbg !44, !tbaa !5
  %cmp2 = icmp slt i32 %2, %3, !dbg !45
  br i1 %cmp2, label %for.body3, label %for.end16, !dbg !46

for.body3:                                        ; preds = %for.cond1
    #dbg_declare(ptr %sum, !28, !DIExpression(), !47)
  store float 0.000000e+00, ptr %sum, align 4, !dbg !48, !tbaa !49
    #dbg_declare(ptr %k, !31, !DIExpression(), !51)
  store i32 0, ptr %k, align 4, !dbg !52, !tbaa !5
  br label %for.cond4, !dbg !51

for.cond4:                                        ; preds = %for.inc, %for.body3
  %4 = load i32, ptr %k, align 4, !dbg !53, !tbaa !5
  %5 = load i32, ptr %n.addr, align 4, !dbg !53, !tbaa !5
  %cmp5 = icmp slt i32 %4, %5, !dbg !55
  br i1 %cmp5, label %for.body6, label %for.end, !dbg !56

for.body6:                                        ; preds = %for.cond4
  %6 = load ptr, ptr %a.addr, align 4, !dbg !53, !tbaa !34
  %7 = load i32, ptr %i, align 4, !dbg !53, !tbaa !5
  %8 = load i32, ptr %n.addr, align 4, !dbg !53, !tbaa !5
  %mul = mul nsw i32 %7, %8, !dbg !53
  %9 = load i32, ptr %k, align 4, !dbg !53, !tbaa !5
  %add = add nsw i32 %mul, %9, !dbg !53
  %arrayidx = getelementptr inbounds float, ptr %6, i32 %add, !dbg !53
  %10 = load float, ptr %arrayidx, align 4, !dbg !53, !tbaa !49
  %11 = load ptr, ptr %b.addr, align 4, !dbg !53, !tbaa !34
  %12 = load i32, ptr %k, align 4, !dbg !53, !tbaa !5
  %13 = load i32, ptr %n.addr, align 4, !dbg !53, !tbaa !5
  %mul7 = mul nsw i32 %12, %13, !dbg !53
  %14 = load i32, ptr %j, align 4, !dbg !53, !tbaa !5
  %add8 = add nsw i32 %mul7, %14, !dbg !53
  %arrayidx9 = getelementptr inbounds float, ptr %11, i32 %add8, !dbg !53
  %15 = load float, ptr %arrayidx9, align 4, !dbg !53, !tbaa !49
  %16 = load float, ptr %sum, align 4, !dbg !53, !tbaa !49
  %17 = call float @llvm.fmuladd.f32(float %10, float %15, float %16), !dbg !57
  store float %17, ptr %sum, align 4, !dbg !58, !tbaa !49
  br label %for.inc, !dbg !59

for.inc:                                          ; preds = %for.body6
  %18 = load i32, ptr %k, align 4, !dbg !53, !tbaa !5
  %inc = add nsw i32 %18, 1, !dbg !60
  store i32 %inc, ptr %k, align 4, !dbg !61, !tbaa !5
  br label %for.cond4, !dbg !53, !llvm.loop !62

for.end:                                          ; preds = %for.cond4
  %19 = load float, ptr %sum, align 4, !dbg !64, !tbaa !49
  %20 = load ptr, ptr %out.addr, align 4, !dbg !65, !tbaa !34
  %21 = load i32, ptr %i, align 4, !dbg !65, !tbaa !5
  %22 = load i32, ptr %n.addr, align 4, !dbg !65, !tbaa !5
  %mul11 = mul nsw i32 %21, %22, !dbg !65
  %23 = load i32, ptr %j, align 4, !dbg !65, !tbaa !5
  %add12 = add nsw i32 %mul11, %23, !dbg !65
  %arrayidx13 = getelementptr inbounds float, ptr %20, i32 %add12, !dbg !65
  store float %19, ptr %arrayidx13, align 4, !dbg !66, !tbaa !49
  br label %for.inc14, !dbg !67

for.inc14:                                        ; preds = %for.end
  %24 = load i32, ptr %j, align 4, !dbg !44, !tbaa !5
  %inc15 = add nsw i32 %24, 1, !dbg !68
  store i32 %inc15, ptr %j, align 4, !dbg !69, !tbaa !5
  br label %for.cond1, !dbg !44, !llvm.loop !70

for.end16:                                        ; preds = %for.cond1
  br label %for.inc17, !dbg !72

for.inc17:                                        ; preds = %for.end16
  %25 = load i32, ptr %i, align 4, !dbg !39, !tbaa !5
  %inc18 = add nsw i32 %25, 1, !dbg !73
  store i32 %inc18, ptr %i, align 4, !dbg !74, !tbaa !5
  br label %for.cond, !dbg !39, !llvm.loop !75

for.end19:                                        ; preds = %for.cond
  ret void, !dbg !77
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4}
!llvm.errno.tbaa = !{!5}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "matrix.c", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = distinct !DISubprogram(name: "multiply", scope: !1, file: !1, line: 2, type: !10, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !18, keyInstructions: true)
!10 = !DISubroutineType(types: !11)
!11 = !{null, !12, !13, !16, !16}
!12 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!13 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !14)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 32)
!15 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 32)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!18 = !{!19, !20, !21, !22, !23, !25, !28, !31}
!19 = !DILocalVariable(name: "n", arg: 1, scope: !9, file: !1, line: 2, type: !12)
!20 = !DILocalVariable(name: "out", arg: 2, scope: !9, file: !1, line: 2, type: !13)
!21 = !DILocalVariable(name: "a", arg: 3, scope: !9, file: !1, line: 2, type: !16)
!22 = !DILocalVariable(name: "b", arg: 4, scope: !9, file: !1, line: 2, type: !16)
!23 = !DILocalVariable(name: "i", scope: !24, file: !1, line: 3, type: !12)
!24 = distinct !DILexicalBlock(scope: !9, file: !1, line: 3)
!25 = !DILocalVariable(name: "j", scope: !26, file: !1, line: 4, type: !12)
!26 = distinct !DILexicalBlock(scope: !27, file: !1, line: 4)
!27 = distinct !DILexicalBlock(scope: !24, file: !1, line: 3)
!28 = !DILocalVariable(name: "sum", scope: !29, file: !1, line: 5, type: !15)
!29 = distinct !DILexicalBlock(scope: !30, file: !1, line: 4)
!30 = distinct !DILexicalBlock(scope: !26, file: !1, line: 4)
!31 = !DILocalVariable(name: "k", scope: !32, file: !1, line: 6, type: !12)
!32 = distinct !DILexicalBlock(scope: !29, file: !1, line: 6)
!33 = !DILocation(line: 2, scope: !9)
!34 = !{!35, !35, i64 0}
!35 = !{!"p1 float", !36, i64 0}
!36 = !{!"any pointer", !7, i64 0}
!37 = !DILocation(line: 3, scope: !24)
!38 = !DILocation(line: 3, scope: !24, atomGroup: 1, atomRank: 1)
!39 = !DILocation(line: 3, scope: !27)
!40 = !DILocation(line: 3, scope: !27, atomGroup: 2, atomRank: 1)
!41 = !DILocation(line: 3, scope: !24, atomGroup: 3, atomRank: 1)
!42 = !DILocation(line: 4, scope: !26)
!43 = !DILocation(line: 4, scope: !26, atomGroup: 4, atomRank: 1)
!44 = !DILocation(line: 4, scope: !30)
!45 = !DILocation(line: 4, scope: !30, atomGroup: 5, atomRank: 1)
!46 = !DILocation(line: 4, scope: !26, atomGroup: 6, atomRank: 1)
!47 = !DILocation(line: 5, scope: !29)
!48 = !DILocation(line: 5, scope: !29, atomGroup: 7, atomRank: 1)
!49 = !{!50, !50, i64 0}
!50 = !{!"float", !7, i64 0}
!51 = !DILocation(line: 6, scope: !32)
!52 = !DILocation(line: 6, scope: !32, atomGroup: 8, atomRank: 1)
!53 = !DILocation(line: 6, scope: !54)
!54 = distinct !DILexicalBlock(scope: !32, file: !1, line: 6)
!55 = !DILocation(line: 6, scope: !54, atomGroup: 9, atomRank: 1)
!56 = !DILocation(line: 6, scope: !32, atomGroup: 10, atomRank: 1)
!57 = !DILocation(line: 6, scope: !54, atomGroup: 11, atomRank: 2)
!58 = !DILocation(line: 6, scope: !54, atomGroup: 11, atomRank: 1)
!59 = !DILocation(line: 6, scope: !54, atomGroup: 13, atomRank: 1)
!60 = !DILocation(line: 6, scope: !54, atomGroup: 12, atomRank: 2)
!61 = !DILocation(line: 6, scope: !54, atomGroup: 12, atomRank: 1)
!62 = distinct !{!62, !51, !51, !63}
!63 = !{!"llvm.loop.mustprogress"}
!64 = !DILocation(line: 7, scope: !29, atomGroup: 14, atomRank: 2)
!65 = !DILocation(line: 7, scope: !29)
!66 = !DILocation(line: 7, scope: !29, atomGroup: 14, atomRank: 1)
!67 = !DILocation(line: 8, scope: !29, atomGroup: 16, atomRank: 1)
!68 = !DILocation(line: 4, scope: !30, atomGroup: 15, atomRank: 2)
!69 = !DILocation(line: 4, scope: !30, atomGroup: 15, atomRank: 1)
!70 = distinct !{!70, !42, !71, !63}
!71 = !DILocation(line: 8, scope: !26)
!72 = !DILocation(line: 8, scope: !26, atomGroup: 18, atomRank: 1)
!73 = !DILocation(line: 3, scope: !27, atomGroup: 17, atomRank: 2)
!74 = !DILocation(line: 3, scope: !27, atomGroup: 17, atomRank: 1)
!75 = distinct !{!75, !37, !76, !63}
!76 = !DILocation(line: 8, scope: !24)
!77 = !DILocation(line: 9, scope: !9, atomGroup: 19, atomRank: 1)
