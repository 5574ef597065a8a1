; ModuleID = 'shapes.c'
source_filename = "shapes.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

%struct.Point = type { float, float }

; Function Attrs: nounwind
define hidden float @midpoint_norm(float noundef %x0, float noundef %y0, float noundef %x1, float noundef %y1) #0 {
entry:
  %x0.addr = alloca float, align 4
  %y0.addr = alloca float, align 4
  %x1.addr = alloca float, align 4
  %y1.addr = alloca float, align 4
  %middle = alloca %struct.Point, align 4
  %agg.tmp = alloca %struct.Point, align 4
  %.compoundliteral = alloca %struct.Point, align 4
  %.compoundliteral1 = alloca %struct.Point, align 4
  store float %x0, ptr %x0.addr, align 4, !tbaa !5
  store float %y0, ptr %y0.addr, align 4, !tbaa !5
  store float %x1, ptr %x1.addr, align 4, !tbaa !5
  store float %y1, ptr %y1.addr, align 4, !tbaa !5
  %x = getelementptr inbounds nuw %struct.Point, ptr %.compoundliteral, i32 0, i32 0
  %0 = load float, ptr %x0.addr, align 4, !tbaa !5
  store float %0, ptr %x, align 4, !tbaa !7
  %y = getelementptr inbounds nuw %struct.Point, ptr %.compoundliteral, i32 0, i32 1
  %1 = load float, ptr %y0.addr, align 4, !tbaa !5
  store float %1, ptr %y, align 4, !tbaa !9
  %x2 = getelementptr inbounds nuw %struct.Point, ptr %.compoundliteral1, i32 0, i32 0
  %2 = load float, ptr %x1.addr, align 4, !tbaa !5
  store float %2, ptr %x2, align 4, !tbaa !7
  %y3 = getelementptr inbounds nuw %struct.Point, ptr %.compoundliteral1, i32 0, i32 1
  %3 = load float, ptr %y1.addr, align 4, !tbaa !5
  store float %3, ptr %y3, align 4, !tbaa !9
  call void @add(ptr dead_on_unwind writable sret(%struct.Point) align 4 %agg.tmp, ptr noundef byval(%struct.Point) align 4 %.compoundliteral, ptr noundef byval(%struct.Point) align 4 %.compoundliteral1)
  call void @scale(ptr dead_on_unwind writable sret(%struct.Point) align 4 %middle, ptr noundef byval(%struct.Point) align 4 %agg.tmp, float noundef 5.000000e-01)
  %call = call float @dot(ptr noundef byval(%struct.Point) align 4 %middle, ptr noundef byval(%struct.Point) align 4 %middle)
  ret float %call
}

; Function Attrs: nounwind
define internal void @scale(ptr dead_on_unwind noalias writable sret(%struct.Point) align 4 %agg.result, ptr noundef byval(%struct.Point) align 4 %p, float noundef %by) #0 {
entry:
  %by.addr = alloca float, align 4
  store float %by, ptr %by.addr, align 4, !tbaa !5
  %x = getelementptr inbounds nuw %struct.Point, ptr %agg.result, i32 0, i32 0
  %x1 = getelementptr inbounds nuw %struct.Point, ptr %p, i32 0, i32 0
  %0 = load float, ptr %x1, align 4, !tbaa !7
  %1 = load float, ptr %by.addr, align 4, !tbaa !5
  %mul = fmul float %0, %1
  store float %mul, ptr %x, align 4, !tbaa !7
  %y = getelementptr inbounds nuw %struct.Point, ptr %agg.result, i32 0, i32 1
  %y2 = getelementptr inbounds nuw %struct.Point, ptr %p, i32 0, i32 1
  %2 = load float, ptr %y2, align 4, !tbaa !9
  %3 = load float, ptr %by.addr, align 4, !tbaa !5
  %mul3 = fmul float %2, %3
  store float %mul3, ptr %y, align 4, !tbaa !9
  ret void
}

; Function Attrs: nounwind
define internal void @add(ptr dead_on_unwind noalias writable sret(%struct.Point) align 4 %agg.result, ptr noundef byval(%struct.Point) align 4 %a, ptr noundef byval(%struct.Point) align 4 %b) #0 {
entry:
  %x = getelementptr inbounds nuw %struct.Point, ptr %agg.result, i32 0, i32 0
  %x1 = getelementptr inbounds nuw %struct.Point, ptr %a, i32 0, i32 0
  %0 = load float, ptr %x1, align 4, !tbaa !7
  %x2 = getelementptr inbounds nuw %struct.Point, ptr %b, i32 0, i32 0
  %1 = load float, ptr %x2, align 4, !tbaa !7
  %add = fadd float %0, %1
  store float %add, ptr %x, align 4, !tbaa !7
  %y = getelementptr inbounds nuw %struct.Point, ptr %agg.result, i32 0, i32 1
  %y3 = getelementptr inbounds nuw %struct.Point, ptr %a, i32 0, i32 1
  %2 = load float, ptr %y3, align 4, !tbaa !9
  %y4 = getelementptr inbounds nuw %struct.Point, ptr %b, i32 0, i32 1
  %3 = load float, ptr %y4, align 4, !tbaa !9
  %add5 = fadd float %2, %3
  store float %add5, ptr %y, align 4, !tbaa !9
  ret void
}

; Function Attrs: nounwind
define internal float @dot(ptr noundef byval(%struct.Point) align 4 %a, ptr noundef byval(%struct.Point) align 4 %b) #0 {
entry:
  %x = getelementptr inbounds nuw %struct.Point, ptr %a, i32 0, i32 0
  %0 = load float, ptr %x, align 4, !tbaa !7
  %x1 = getelementptr inbounds nuw %struct.Point, ptr %b, i32 0, i32 0
  %1 = load float, ptr %x1, align 4, !tbaa !7
  %y = getelementptr inbounds nuw %struct.Point, ptr %a, i32 0, i32 1
  %2 = load float, ptr %y, align 4, !tbaa !9
  %y2 = getelementptr inbounds nuw %struct.Point, ptr %b, i32 0, i32 1
  %3 = load float, ptr %y2, align 4, !tbaa !9
  %mul3 = fmul float %2, %3
  %4 = call float @llvm.fmuladd.f32(float %0, float %1, float %mul3)
  ret float %4
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #1

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0}
!llvm.errno.tbaa = !{!1}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"omnipotent char", !4, i64 0}
!4 = !{!"Simple C/C++ TBAA"}
!5 = !{!6, !6, i64 0}
!6 = !{!"float", !3, i64 0}
!7 = !{!8, !6, i64 0}
!8 = !{!"", !6, i64 0, !6, i64 4}
!9 = !{!8, !6, i64 4}
