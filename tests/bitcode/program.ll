; A program in the dialect of LLVM 14: typed pointers, calls of debug intrinsics, lifetime markers with a size, and
; attributes and constant expressions that have been retired since. It exits with 58.
source_filename = "program.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

%struct.node = type { i32, %struct.node*, i32 (%struct.node)* }

$inlined = comdat any

@last = internal global %struct.node { i32 30, %struct.node* null, i32 (%struct.node)* null }, align 4, !dbg !12
@first = internal global %struct.node { i32 12, %struct.node* @last, i32 (%struct.node)* null }, align 4
@text = private unnamed_addr constant [4 x i8] c"abc\00", align 1
@table = internal constant [2 x i32 (i32)*] [i32 (i32)* @unreached, i32 (i32)* @inlined], align 4

define internal i32 @sum(%struct.node* nocapture readonly %list) #0 !dbg !8 {
entry:
  call void @llvm.dbg.value(metadata i32 0, metadata !10, metadata !DIExpression()), !dbg !11
  br label %loop

loop:
  %node = phi %struct.node* [ %list, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = bitcast %struct.node* %node to i32*
  %value = load i32, i32* %at, align 4, !dbg !11, !tbaa !14
  call void @llvm.dbg.value(metadata !DIArgList(i32 %total, i32 %value), metadata !10, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !11
  %more = add nsw i32 %total, %value, !dbg !11
  %link = getelementptr inbounds %struct.node, %struct.node* %node, i32 0, i32 1
  %next = load %struct.node*, %struct.node** %link, align 4
  %done = icmp eq %struct.node* %next, null
  br i1 %done, label %exit, label %loop, !llvm.loop !17

exit:
  ret i32 %more
}

define linkonce_odr i32 @inlined(i32 %x) #1 comdat {
  %y = shl i32 %x, 4
  ret i32 %y
}

define internal i32 @unreached(i32 %x) #1 {
  %y = mul i32 %x, 1234567
  ret i32 %y
}

define i32 @spare(i32 %x) #1 {
  %y = xor i32 %x, 7654321
  ret i32 %y
}

define i32 @jump(i1 %late) {
  %target = select i1 %late, i8* blockaddress(@jump, %second), i8* blockaddress(@jump, %first)
  indirectbr i8* %target, [label %first, label %second]

first:
  ret i32 1

second:
  ret i32 2
}

define i32 @main() {
  %copy = alloca [4 x i8], align 4
  %start = getelementptr [4 x i8], [4 x i8]* %copy, i32 0, i32 0
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %start)
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %start, i8* getelementptr inbounds ([4 x i8], [4 x i8]* @text, i32 0, i32 0), i32 4, i1 false)
  %letter = load i8, i8* %start, align 1
  %one = sub i8 %letter, 96
  %wide = zext i8 %one to i32
  %sixteen = call i32 @inlined(i32 %wide)
  %list = call i32 @sum(%struct.node* @first)
  %both = add i32 %list, %sixteen
  %zero = and i32 mul (i32 ptrtoint (%struct.node* @first to i32), i32 2), 1
  %result = add i32 %both, %zero
  ret i32 %result
}

declare void @llvm.dbg.value(metadata, metadata, metadata) #2

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #3

declare void @llvm.memcpy.p0i8.p0i8.i32(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i32, i1 immarg) #4

attributes #0 = { noinline nounwind readonly uwtable }
attributes #1 = { nounwind readnone }
attributes #2 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { argmemonly nofree nosync nounwind willreturn }
attributes #4 = { argmemonly nofree nounwind willreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !2)
!1 = !DIFile(filename: "program.c", directory: "")
!2 = !{!12}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !1, line: 1, size: 96, elements: !6)
!6 = !{!7}
!7 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !5, baseType: !4, size: 32, flags: DIFlagPublic)
!8 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !9, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !19)
!9 = !DISubroutineType(types: !{!4})
!10 = !DILocalVariable(name: "total", scope: !8, file: !1, line: 4, type: !4)
!11 = !DILocation(line: 5, column: 7, scope: !8)
!12 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!13 = distinct !DIGlobalVariable(name: "last", scope: !0, file: !1, line: 2, type: !5, isLocal: true, isDefinition: true)
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"types"}
!17 = distinct !{!17, !11, !18}
!18 = !{!"llvm.loop.mustprogress"}
!19 = !{!10}
