; ModuleID = 'collatz.c'
source_filename = "collatz.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: noinline nounwind optnone
define hidden i32 @collatz_steps(i32 noundef %n) #0 {
entry:
  %n.addr = alloca i32, align 4
  %steps = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  store i32 0, ptr %steps, align 4
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %n.addr, align 4
  %cmp = icmp ne i32 %0, 1
  br i1 %cmp, label %for.body, label %for.end

for.body:                                         ; preds = %for.cond
  %1 = load i32, ptr %n.addr, align 4
  %rem = urem i32 %1, 2
  %tobool = icmp ne i32 %rem, 0
  br i1 %tobool, label %cond.true, label %cond.false

cond.true:                                        ; preds = %for.body
  %2 = load i32, ptr %n.addr, align 4
  %mul = mul i32 3, %2
  %add = add i32 %mul, 1
  br label %cond.end

cond.false:                                       ; preds = %for.body
  %3 = load i32, ptr %n.addr, align 4
  %div = udiv i32 %3, 2
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %add, %cond.true ], [ %div, %cond.false ]
  store i32 %cond, ptr %n.addr, align 4
  br label %for.inc

for.inc:                                          ; preds = %cond.end
  %4 = load i32, ptr %steps, align 4
  %inc = add nsw i32 %4, 1
  store i32 %inc, ptr %steps, align 4
  br label %for.cond, !llvm.loop !1

for.end:                                          ; preds = %for.cond
  %5 = load i32, ptr %steps, align 4
  ret i32 %5
}

attributes #0 = { noinline nounwind optnone "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
