; ModuleID = 'primes.c'
source_filename = "primes.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: nounwind
define hidden i32 @count_primes(i32 noundef %limit) #0 {
entry:
  %limit.addr = alloca i32, align 4
  %count = alloca i32, align 4
  %n = alloca i32, align 4
  store i32 %limit, ptr %limit.addr, align 4, !tbaa !1
  store i32 0, ptr %count, align 4, !tbaa !1
  store i32 0, ptr %n, align 4, !tbaa !1
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %n, align 4, !tbaa !1
  %1 = load i32, ptr %limit.addr, align 4, !tbaa !1
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load i32, ptr %n, align 4, !tbaa !1
  %call = call i32 @is_prime(i32 noundef %2)
  %3 = load i32, ptr %count, align 4, !tbaa !1
  %add = add nsw i32 %3, %call
  store i32 %add, ptr %count, align 4, !tbaa !1
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr %n, align 4, !tbaa !1
  %inc = add nsw i32 %4, 1
  store i32 %inc, ptr %n, align 4, !tbaa !1
  br label %for.cond, !llvm.loop !5

for.end:                                          ; preds = %for.cond
  %5 = load i32, ptr %count, align 4, !tbaa !1
  ret i32 %5
}

; Function Attrs: nounwind
define internal i32 @is_prime(i32 noundef %n) #0 {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %d = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !1
  %0 = load i32, ptr %n.addr, align 4, !tbaa !1
  %cmp = icmp slt i32 %0, 2
  br i1 %cmp, label %if.then, label %if.end

if.then:                                          ; preds = %entry
  store i32 0, ptr %retval, align 4
  br label %return

if.end:                                           ; preds = %entry
  store i32 2, ptr %d, align 4, !tbaa !1
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %if.end
  %1 = load i32, ptr %d, align 4, !tbaa !1
  %2 = load i32, ptr %d, align 4, !tbaa !1
  %mul = mul nsw i32 %1, %2
  %3 = load i32, ptr %n.addr, align 4, !tbaa !1
  %cmp1 = icmp sle i32 %mul, %3
  br i1 %cmp1, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %4 = load i32, ptr %n.addr, align 4, !tbaa !1
  %5 = load i32, ptr %d, align 4, !tbaa !1
  %rem = srem i32 %4, %5
  %cmp2 = icmp eq i32 %rem, 0
  br i1 %cmp2, label %if.then3, label %if.end4

if.then3:                                         ; preds = %for.body
  store i32 0, ptr %retval, align 4
  br label %return

if.end4:                                          ; preds = %for.body
  br label %for.inc

for.inc:                                          ; preds = %if.end4
  %6 = load i32, ptr %d, align 4, !tbaa !1
  %inc = add nsw i32 %6, 1
  store i32 %inc, ptr %d, align 4, !tbaa !1
  br label %for.cond, !llvm.loop !7

for.end:                                          ; preds = %for.cond
  store i32 1, ptr %retval, align 4
  br label %return

return:                                           ; preds = %for.end, %if.then3, %if.then
  %7 = load i32, ptr %retval, align 4
  ret i32 %7
}

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }

!llvm.module.flags = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = distinct !{!7, !6}
