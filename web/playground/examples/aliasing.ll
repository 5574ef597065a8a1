; ModuleID = 'aliasing.c'
source_filename = "aliasing.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: nounwind
define hidden i32 @may_alias(ptr noundef %total, ptr noundef %step) #0 {
entry:
  %total.addr = alloca ptr, align 4
  %step.addr = alloca ptr, align 4
  store ptr %total, ptr %total.addr, align 4, !tbaa !5
  store ptr %step, ptr %step.addr, align 4, !tbaa !5
  %0 = load ptr, ptr %step.addr, align 4, !tbaa !5
  %1 = load i32, ptr %0, align 4, !tbaa !1
  %2 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %3 = load i32, ptr %2, align 4, !tbaa !1
  %add = add nsw i32 %3, %1
  store i32 %add, ptr %2, align 4, !tbaa !1
  %4 = load ptr, ptr %step.addr, align 4, !tbaa !5
  %5 = load i32, ptr %4, align 4, !tbaa !1
  %6 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %7 = load i32, ptr %6, align 4, !tbaa !1
  %add1 = add nsw i32 %7, %5
  store i32 %add1, ptr %6, align 4, !tbaa !1
  %8 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %9 = load i32, ptr %8, align 4, !tbaa !1
  ret i32 %9
}

; Function Attrs: nounwind
define hidden i32 @cannot_alias(ptr noalias noundef %total, ptr noalias noundef %step) #0 {
entry:
  %total.addr = alloca ptr, align 4
  %step.addr = alloca ptr, align 4
  store ptr %total, ptr %total.addr, align 4, !tbaa !5
  store ptr %step, ptr %step.addr, align 4, !tbaa !5
  %0 = load ptr, ptr %step.addr, align 4, !tbaa !5
  %1 = load i32, ptr %0, align 4, !tbaa !1
  %2 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %3 = load i32, ptr %2, align 4, !tbaa !1
  %add = add nsw i32 %3, %1
  store i32 %add, ptr %2, align 4, !tbaa !1
  %4 = load ptr, ptr %step.addr, align 4, !tbaa !5
  %5 = load i32, ptr %4, align 4, !tbaa !1
  %6 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %7 = load i32, ptr %6, align 4, !tbaa !1
  %add1 = add nsw i32 %7, %5
  store i32 %add1, ptr %6, align 4, !tbaa !1
  %8 = load ptr, ptr %total.addr, align 4, !tbaa !5
  %9 = load i32, ptr %8, align 4, !tbaa !1
  ret i32 %9
}

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }

!llvm.module.flags = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = !{!6, !6, i64 0}
!6 = !{!"p1 int", !7, i64 0}
!7 = !{!"any pointer", !3, i64 0}
