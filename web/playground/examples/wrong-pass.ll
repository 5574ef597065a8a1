; ModuleID = 'wrong-pass.c'
source_filename = "wrong-pass.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

; Function Attrs: nounwind
define hidden i32 @divide(i32 noundef %x) #0 {
entry:
  %x.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4, !tbaa !1
  %0 = load i32, ptr %x.addr, align 4, !tbaa !1
  %div = sdiv i32 %0, 2
  ret i32 %div
}

; Function Attrs: nounwind
define hidden i32 @shift(i32 noundef %x) #0 {
entry:
  %x.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4, !tbaa !1
  %0 = load i32, ptr %x.addr, align 4, !tbaa !1
  %shr = ashr i32 %0, 1
  ret i32 %shr
}

; Function Attrs: nounwind
define hidden i32 @average(i16 noundef signext %a, i16 noundef signext %b) #0 {
entry:
  %a.addr = alloca i16, align 2
  %b.addr = alloca i16, align 2
  store i16 %a, ptr %a.addr, align 2, !tbaa !5
  store i16 %b, ptr %b.addr, align 2, !tbaa !5
  %0 = load i16, ptr %a.addr, align 2, !tbaa !5
  %conv = sext i16 %0 to i32
  %1 = load i16, ptr %b.addr, align 2, !tbaa !5
  %conv1 = sext i16 %1 to i32
  %add = add nsw i32 %conv, %conv1
  %call = call i32 @divide(i32 noundef %add)
  ret i32 %call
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
!6 = !{!"short", !3, i64 0}
