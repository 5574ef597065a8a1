; ModuleID = 'calculator.c'
source_filename = "calculator.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

@.str = private unnamed_addr constant [4 x i8] c"6*7\00", align 1
@.str.1 = private unnamed_addr constant [16 x i8] c"Calculating %s\0A\00", align 1

; Function Attrs: nounwind
define hidden i32 @calculate(ptr noundef %expression) #0 {
entry:
  %expression.addr = alloca ptr, align 4
  %rest = alloca ptr, align 4
  store ptr %expression, ptr %expression.addr, align 4, !tbaa !5
  %0 = load ptr, ptr %expression.addr, align 4, !tbaa !5
  %tobool = icmp ne ptr %0, null
  br i1 %tobool, label %cond.true, label %cond.false

cond.true:                                        ; preds = %entry
  %1 = load ptr, ptr %expression.addr, align 4, !tbaa !5
  br label %cond.end

cond.false:                                       ; preds = %entry
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi ptr [ %1, %cond.true ], [ @.str, %cond.false ]
  store ptr %cond, ptr %rest, align 4, !tbaa !5
  %2 = load ptr, ptr %rest, align 4, !tbaa !5
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str.1, ptr noundef %2)
  %call1 = call i32 @sum(ptr noundef %rest)
  ret i32 %call1
}

declare i32 @printf(ptr noundef, ...) #1

; Function Attrs: nounwind
define internal i32 @sum(ptr noundef %text) #0 {
entry:
  %text.addr = alloca ptr, align 4
  %value = alloca i32, align 4
  store ptr %text, ptr %text.addr, align 4, !tbaa !8
  %0 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call = call i32 @product(ptr noundef %0)
  store i32 %call, ptr %value, align 4, !tbaa !1
  br label %while.cond

while.cond:                                       ; preds = %cond.end, %entry
  %1 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %2 = load ptr, ptr %1, align 4, !tbaa !5
  %3 = load i8, ptr %2, align 1, !tbaa !11
  %conv = sext i8 %3 to i32
  %cmp = icmp eq i32 %conv, 43
  br i1 %cmp, label %lor.end, label %lor.rhs

lor.rhs:                                          ; preds = %while.cond
  %4 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %5 = load ptr, ptr %4, align 4, !tbaa !5
  %6 = load i8, ptr %5, align 1, !tbaa !11
  %conv2 = sext i8 %6 to i32
  %cmp3 = icmp eq i32 %conv2, 45
  br label %lor.end

lor.end:                                          ; preds = %lor.rhs, %while.cond
  %7 = phi i1 [ true, %while.cond ], [ %cmp3, %lor.rhs ]
  br i1 %7, label %while.body, label %while.end

while.body:                                       ; preds = %lor.end
  %8 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %9 = load ptr, ptr %8, align 4, !tbaa !5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %9, i32 1
  store ptr %incdec.ptr, ptr %8, align 4, !tbaa !5
  %10 = load i8, ptr %9, align 1, !tbaa !11
  %conv5 = sext i8 %10 to i32
  %cmp6 = icmp eq i32 %conv5, 43
  br i1 %cmp6, label %cond.true, label %cond.false

cond.true:                                        ; preds = %while.body
  %11 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call8 = call i32 @product(ptr noundef %11)
  br label %cond.end

cond.false:                                       ; preds = %while.body
  %12 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call9 = call i32 @product(ptr noundef %12)
  %sub = sub nsw i32 0, %call9
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %call8, %cond.true ], [ %sub, %cond.false ]
  %13 = load i32, ptr %value, align 4, !tbaa !1
  %add = add nsw i32 %13, %cond
  store i32 %add, ptr %value, align 4, !tbaa !1
  br label %while.cond, !llvm.loop !12

while.end:                                        ; preds = %lor.end
  %14 = load i32, ptr %value, align 4, !tbaa !1
  ret i32 %14
}

; Function Attrs: nounwind
define internal i32 @product(ptr noundef %text) #0 {
entry:
  %text.addr = alloca ptr, align 4
  %value = alloca i32, align 4
  store ptr %text, ptr %text.addr, align 4, !tbaa !8
  %0 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call = call i32 @atom(ptr noundef %0)
  store i32 %call, ptr %value, align 4, !tbaa !1
  br label %for.cond

for.cond:                                         ; preds = %sw.epilog, %entry
  %1 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %2 = load ptr, ptr %1, align 4, !tbaa !5
  %3 = load i8, ptr %2, align 1, !tbaa !11
  %conv = sext i8 %3 to i32
  switch i32 %conv, label %sw.default [
    i32 42, label %sw.bb
    i32 47, label %sw.bb2
  ]

sw.bb:                                            ; preds = %for.cond
  %4 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %5 = load ptr, ptr %4, align 4, !tbaa !5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %5, i32 1
  store ptr %incdec.ptr, ptr %4, align 4, !tbaa !5
  %6 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call1 = call i32 @atom(ptr noundef %6)
  %7 = load i32, ptr %value, align 4, !tbaa !1
  %mul = mul nsw i32 %7, %call1
  store i32 %mul, ptr %value, align 4, !tbaa !1
  br label %sw.epilog

sw.bb2:                                           ; preds = %for.cond
  %8 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %9 = load ptr, ptr %8, align 4, !tbaa !5
  %incdec.ptr3 = getelementptr inbounds nuw i8, ptr %9, i32 1
  store ptr %incdec.ptr3, ptr %8, align 4, !tbaa !5
  %10 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call4 = call i32 @atom(ptr noundef %10)
  %11 = load i32, ptr %value, align 4, !tbaa !1
  %div = sdiv i32 %11, %call4
  store i32 %div, ptr %value, align 4, !tbaa !1
  br label %sw.epilog

sw.default:                                       ; preds = %for.cond
  %12 = load i32, ptr %value, align 4, !tbaa !1
  ret i32 %12

sw.epilog:                                        ; preds = %sw.bb2, %sw.bb
  br label %for.cond
}

; Function Attrs: nounwind
define internal i32 @atom(ptr noundef %text) #0 {
entry:
  %retval = alloca i32, align 4
  %text.addr = alloca ptr, align 4
  %value = alloca i32, align 4
  store ptr %text, ptr %text.addr, align 4, !tbaa !8
  store i32 0, ptr %value, align 4, !tbaa !1
  %0 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %1 = load ptr, ptr %0, align 4, !tbaa !5
  %2 = load i8, ptr %1, align 1, !tbaa !11
  %conv = sext i8 %2 to i32
  %cmp = icmp eq i32 %conv, 40
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  %3 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %4 = load ptr, ptr %3, align 4, !tbaa !5
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %4, i32 1
  store ptr %incdec.ptr, ptr %3, align 4, !tbaa !5
  %5 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %call = call i32 @sum(ptr noundef %5)
  store i32 %call, ptr %value, align 4, !tbaa !1
  %6 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %7 = load ptr, ptr %6, align 4, !tbaa !5
  %8 = load i8, ptr %7, align 1, !tbaa !11
  %conv2 = sext i8 %8 to i32
  %cmp3 = icmp eq i32 %conv2, 41
  %conv4 = zext i1 %cmp3 to i32
  %9 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %10 = load ptr, ptr %9, align 4, !tbaa !5
  %add.ptr = getelementptr inbounds i8, ptr %10, i32 %conv4
  store ptr %add.ptr, ptr %9, align 4, !tbaa !5
  %11 = load i32, ptr %value, align 4, !tbaa !1
  store i32 %11, ptr %retval, align 4
  br label %return

if.end:                                           ; preds = %entry
  br label %while.cond

while.cond:                                       ; preds = %while.body, %if.end
  %12 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %13 = load ptr, ptr %12, align 4, !tbaa !5
  %14 = load i8, ptr %13, align 1, !tbaa !11
  %conv5 = sext i8 %14 to i32
  %cmp6 = icmp sge i32 %conv5, 48
  br i1 %cmp6, label %land.rhs, label %land.end

land.rhs:                                         ; preds = %while.cond
  %15 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %16 = load ptr, ptr %15, align 4, !tbaa !5
  %17 = load i8, ptr %16, align 1, !tbaa !11
  %conv8 = sext i8 %17 to i32
  %cmp9 = icmp sle i32 %conv8, 57
  br label %land.end

land.end:                                         ; preds = %land.rhs, %while.cond
  %18 = phi i1 [ false, %while.cond ], [ %cmp9, %land.rhs ]
  br i1 %18, label %while.body, label %while.end

while.body:                                       ; preds = %land.end
  %19 = load i32, ptr %value, align 4, !tbaa !1
  %mul = mul nsw i32 %19, 10
  %20 = load ptr, ptr %text.addr, align 4, !tbaa !8
  %21 = load ptr, ptr %20, align 4, !tbaa !5
  %incdec.ptr11 = getelementptr inbounds nuw i8, ptr %21, i32 1
  store ptr %incdec.ptr11, ptr %20, align 4, !tbaa !5
  %22 = load i8, ptr %21, align 1, !tbaa !11
  %conv12 = sext i8 %22 to i32
  %sub = sub nsw i32 %conv12, 48
  %add = add nsw i32 %mul, %sub
  store i32 %add, ptr %value, align 4, !tbaa !1
  br label %while.cond, !llvm.loop !14

while.end:                                        ; preds = %land.end
  %23 = load i32, ptr %value, align 4, !tbaa !1
  store i32 %23, ptr %retval, align 4
  br label %return

return:                                           ; preds = %while.end, %if.then
  %24 = load i32, ptr %retval, align 4
  ret i32 %24
}

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }

!llvm.module.flags = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = !{!6, !6, i64 0}
!6 = !{!"p1 omnipotent char", !7, i64 0}
!7 = !{!"any pointer", !3, i64 0}
!8 = !{!9, !9, i64 0}
!9 = !{!"p2 omnipotent char", !10, i64 0}
!10 = !{!"any p2 pointer", !7, i64 0}
!11 = !{!3, !3, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = distinct !{!14, !13}
