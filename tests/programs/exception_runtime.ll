; ModuleID = 'exception_runtime.cpp'
source_filename = "exception_runtime.cpp"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

%struct.Type = type { ptr, ptr, ptr }
%struct.anon = type { i32, ptr, i32 }
%struct.Exception = type { double, ptr, ptr, ptr, i8 }

$_ZTW19__wasm_lpad_context = comdat any

@_ZTVN10__cxxabiv117__class_type_infoE = constant [3 x ptr] zeroinitializer, align 4
@_ZTVN10__cxxabiv120__si_class_type_infoE = constant [3 x ptr] zeroinitializer, align 4
@.str = private unnamed_addr constant [2 x i8] c"i\00", align 1
@_ZTIi = constant %struct.Type { ptr null, ptr @.str, ptr null }, align 4
@__wasm_lpad_context = thread_local global %struct.anon zeroinitializer, align 4
@_ZL4pool = internal global [8 x %struct.Exception] zeroinitializer, align 16
@_ZL4made = internal global i32 0, align 4
@_ZL6caught = internal global ptr null, align 4

; Function Attrs: mustprogress nounwind
define ptr @__cxa_allocate_exception(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr @_ZL4made, align 4
  %4 = add i32 %3, 1
  store i32 %4, ptr @_ZL4made, align 4
  %5 = urem i32 %3, 8
  %6 = getelementptr inbounds nuw [8 x %struct.Exception], ptr @_ZL4pool, i32 0, i32 %5
  ret ptr %6
}

; Function Attrs: mustprogress
define void @__cxa_throw(ptr noundef %0, ptr noundef %1, ptr noundef %2) #1 {
  %4 = alloca ptr, align 4
  %5 = alloca ptr, align 4
  %6 = alloca ptr, align 4
  %7 = alloca ptr, align 4
  store ptr %0, ptr %4, align 4
  store ptr %1, ptr %5, align 4
  store ptr %2, ptr %6, align 4
  call void @llvm.lifetime.start.p0(ptr %7) #9
  %8 = load ptr, ptr %4, align 4
  store ptr %8, ptr %7, align 4
  %9 = load ptr, ptr %5, align 4
  %10 = load ptr, ptr %7, align 4
  %11 = getelementptr inbounds nuw %struct.Exception, ptr %10, i32 0, i32 1
  store ptr %9, ptr %11, align 8
  %12 = load ptr, ptr %6, align 4
  %13 = load ptr, ptr %7, align 4
  %14 = getelementptr inbounds nuw %struct.Exception, ptr %13, i32 0, i32 2
  store ptr %12, ptr %14, align 4
  %15 = load ptr, ptr %7, align 4
  call void @llvm.wasm.throw(i32 0, ptr %15)
  call void @llvm.lifetime.end.p0(ptr %7) #9
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: noreturn
declare void @llvm.wasm.throw(i32 immarg, ptr) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nounwind
define ptr @__cxa_begin_catch(ptr noundef %0) #0 {
  %2 = alloca ptr, align 4
  store ptr %0, ptr %2, align 4
  %3 = load ptr, ptr @_ZL6caught, align 4
  %4 = load ptr, ptr %2, align 4
  %5 = getelementptr inbounds nuw %struct.Exception, ptr %4, i32 0, i32 3
  store ptr %3, ptr %5, align 8
  %6 = load ptr, ptr %2, align 4
  %7 = getelementptr inbounds nuw %struct.Exception, ptr %6, i32 0, i32 4
  store i8 0, ptr %7, align 4
  %8 = load ptr, ptr %2, align 4
  store ptr %8, ptr @_ZL6caught, align 4
  ret ptr %8
}

; Function Attrs: mustprogress
define void @__cxa_end_catch() #1 {
  %1 = load ptr, ptr @_ZL6caught, align 4
  %2 = getelementptr inbounds nuw %struct.Exception, ptr %1, i32 0, i32 4
  %3 = load i8, ptr %2, align 4, !range !1, !noundef !2
  %4 = trunc i8 %3 to i1
  br i1 %4, label %16, label %5

5:                                                ; preds = %0
  %6 = load ptr, ptr @_ZL6caught, align 4
  %7 = getelementptr inbounds nuw %struct.Exception, ptr %6, i32 0, i32 2
  %8 = load ptr, ptr %7, align 4
  %9 = icmp ne ptr %8, null
  br i1 %9, label %10, label %16

10:                                               ; preds = %5
  %11 = load ptr, ptr @_ZL6caught, align 4
  %12 = getelementptr inbounds nuw %struct.Exception, ptr %11, i32 0, i32 2
  %13 = load ptr, ptr %12, align 4
  %14 = load ptr, ptr @_ZL6caught, align 4
  %15 = call noundef ptr %13(ptr noundef %14)
  br label %16

16:                                               ; preds = %10, %5, %0
  %17 = load ptr, ptr @_ZL6caught, align 4
  %18 = getelementptr inbounds nuw %struct.Exception, ptr %17, i32 0, i32 3
  %19 = load ptr, ptr %18, align 8
  store ptr %19, ptr @_ZL6caught, align 4
  ret void
}

; Function Attrs: mustprogress
define void @__cxa_rethrow() #1 {
  %1 = load ptr, ptr @_ZL6caught, align 4
  %2 = getelementptr inbounds nuw %struct.Exception, ptr %1, i32 0, i32 4
  store i8 1, ptr %2, align 4
  %3 = load ptr, ptr @_ZL6caught, align 4
  call void @llvm.wasm.throw(i32 0, ptr %3)
  ret void
}

; Function Attrs: mustprogress nounwind
define i32 @_Unwind_CallPersonality(ptr noundef %0) #0 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 4
  %4 = alloca ptr, align 4
  %5 = alloca ptr, align 4
  %6 = alloca ptr, align 4
  %7 = alloca ptr, align 4
  %8 = alloca ptr, align 4
  %9 = alloca i32, align 4
  store ptr %0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #9
  %10 = call ptr @_ZTW19__wasm_lpad_context()
  %11 = getelementptr inbounds nuw %struct.anon, ptr %10, i32 0, i32 1
  %12 = load ptr, ptr %11, align 4
  store ptr %12, ptr %4, align 4
  call void @llvm.lifetime.start.p0(ptr %5) #9
  %13 = load ptr, ptr %4, align 4
  %14 = getelementptr inbounds i8, ptr %13, i32 3
  %15 = load ptr, ptr %4, align 4
  %16 = getelementptr inbounds i8, ptr %15, i32 2
  %17 = load i8, ptr %16, align 1
  %18 = zext i8 %17 to i32
  %19 = getelementptr inbounds i8, ptr %14, i32 %18
  store ptr %19, ptr %5, align 4
  call void @llvm.lifetime.start.p0(ptr %6) #9
  %20 = load ptr, ptr %4, align 4
  %21 = getelementptr inbounds i8, ptr %20, i32 5
  store ptr %21, ptr %6, align 4
  call void @llvm.lifetime.start.p0(ptr %7) #9
  %22 = load ptr, ptr %6, align 4
  %23 = load ptr, ptr %4, align 4
  %24 = getelementptr inbounds i8, ptr %23, i32 4
  %25 = load i8, ptr %24, align 1
  %26 = zext i8 %25 to i32
  %27 = getelementptr inbounds i8, ptr %22, i32 %26
  %28 = load ptr, ptr %6, align 4
  %29 = call ptr @_ZTW19__wasm_lpad_context()
  %30 = getelementptr inbounds nuw %struct.anon, ptr %29, i32 0, i32 0
  %31 = load i32, ptr %30, align 4
  %32 = mul i32 2, %31
  %33 = add i32 %32, 1
  %34 = getelementptr inbounds nuw i8, ptr %28, i32 %33
  %35 = load i8, ptr %34, align 1
  %36 = zext i8 %35 to i32
  %37 = getelementptr inbounds i8, ptr %27, i32 %36
  %38 = getelementptr inbounds i8, ptr %37, i32 -1
  store ptr %38, ptr %7, align 4
  %39 = call ptr @_ZTW19__wasm_lpad_context()
  %40 = getelementptr inbounds nuw %struct.anon, ptr %39, i32 0, i32 2
  store i32 0, ptr %40, align 4
  br label %41

41:                                               ; preds = %73, %1
  call void @llvm.lifetime.start.p0(ptr %8) #9
  %42 = load ptr, ptr %5, align 4
  %43 = load ptr, ptr %7, align 4
  %44 = getelementptr inbounds i8, ptr %43, i32 0
  %45 = load i8, ptr %44, align 1
  %46 = zext i8 %45 to i32
  %47 = mul nsw i32 4, %46
  %48 = sub i32 0, %47
  %49 = getelementptr inbounds i8, ptr %42, i32 %48
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %8, ptr align 1 %49, i32 4, i1 false)
  %50 = load ptr, ptr %3, align 4
  %51 = getelementptr inbounds nuw %struct.Exception, ptr %50, i32 0, i32 1
  %52 = load ptr, ptr %51, align 8
  %53 = load ptr, ptr %8, align 4
  %54 = invoke noundef zeroext i1 @_ZL4is_aPK4TypeS1_(ptr noundef %52, ptr noundef %53)
          to label %55 unwind label %83

55:                                               ; preds = %41
  br i1 %54, label %56, label %63

56:                                               ; preds = %55
  %57 = load ptr, ptr %7, align 4
  %58 = getelementptr inbounds i8, ptr %57, i32 0
  %59 = load i8, ptr %58, align 1
  %60 = zext i8 %59 to i32
  %61 = call ptr @_ZTW19__wasm_lpad_context()
  %62 = getelementptr inbounds nuw %struct.anon, ptr %61, i32 0, i32 2
  store i32 %60, ptr %62, align 4
  store i32 %60, ptr %2, align 4
  store i32 1, ptr %9, align 4
  br label %70

63:                                               ; preds = %55
  %64 = load ptr, ptr %7, align 4
  %65 = getelementptr inbounds i8, ptr %64, i32 1
  %66 = load i8, ptr %65, align 1
  %67 = icmp ne i8 %66, 0
  br i1 %67, label %69, label %68

68:                                               ; preds = %63
  store i32 0, ptr %2, align 4
  store i32 1, ptr %9, align 4
  br label %70

69:                                               ; preds = %63
  store i32 0, ptr %9, align 4
  br label %70

70:                                               ; preds = %69, %68, %56
  call void @llvm.lifetime.end.p0(ptr %8) #9
  %71 = load i32, ptr %9, align 4
  switch i32 %71, label %81 [
    i32 0, label %72
  ]

72:                                               ; preds = %70
  br label %73

73:                                               ; preds = %72
  %74 = load ptr, ptr %7, align 4
  %75 = getelementptr inbounds i8, ptr %74, i32 1
  %76 = load i8, ptr %75, align 1
  %77 = zext i8 %76 to i32
  %78 = add nsw i32 1, %77
  %79 = load ptr, ptr %7, align 4
  %80 = getelementptr inbounds i8, ptr %79, i32 %78
  store ptr %80, ptr %7, align 4
  br label %41, !llvm.loop !3

81:                                               ; preds = %70
  call void @llvm.lifetime.end.p0(ptr %7) #9
  call void @llvm.lifetime.end.p0(ptr %6) #9
  call void @llvm.lifetime.end.p0(ptr %5) #9
  call void @llvm.lifetime.end.p0(ptr %4) #9
  %82 = load i32, ptr %2, align 4
  ret i32 %82

83:                                               ; preds = %41
  %84 = cleanuppad within none []
  call void @_ZSt9terminatev() #10 [ "funclet"(token %84) ]
  unreachable
}

define weak_odr hidden noundef ptr @_ZTW19__wasm_lpad_context() #4 comdat {
  %1 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @__wasm_lpad_context)
  ret ptr %1
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg) #5

; Function Attrs: mustprogress nounwind
define internal noundef zeroext i1 @_ZL4is_aPK4TypeS1_(ptr noundef %0, ptr noundef %1) #0 {
  %3 = alloca ptr, align 4
  %4 = alloca ptr, align 4
  store ptr %0, ptr %3, align 4
  store ptr %1, ptr %4, align 4
  br label %5

5:                                                ; preds = %16, %2
  %6 = load ptr, ptr %3, align 4
  %7 = load ptr, ptr %4, align 4
  %8 = icmp ne ptr %6, %7
  br i1 %8, label %9, label %14

9:                                                ; preds = %5
  %10 = load ptr, ptr %3, align 4
  %11 = getelementptr inbounds nuw %struct.Type, ptr %10, i32 0, i32 0
  %12 = load ptr, ptr %11, align 4
  %13 = icmp eq ptr %12, getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i32 2)
  br label %14

14:                                               ; preds = %9, %5
  %15 = phi i1 [ false, %5 ], [ %13, %9 ]
  br i1 %15, label %16, label %20

16:                                               ; preds = %14
  %17 = load ptr, ptr %3, align 4
  %18 = getelementptr inbounds nuw %struct.Type, ptr %17, i32 0, i32 2
  %19 = load ptr, ptr %18, align 4
  store ptr %19, ptr %3, align 4
  br label %5, !llvm.loop !5

20:                                               ; preds = %14
  %21 = load ptr, ptr %4, align 4
  %22 = icmp ne ptr %21, null
  br i1 %22, label %23, label %27

23:                                               ; preds = %20
  %24 = load ptr, ptr %3, align 4
  %25 = load ptr, ptr %4, align 4
  %26 = icmp eq ptr %24, %25
  br label %27

27:                                               ; preds = %23, %20
  %28 = phi i1 [ true, %20 ], [ %26, %23 ]
  ret i1 %28
}

declare i32 @__gxx_wasm_personality_v0(...)

; Function Attrs: mustprogress nounwind
define void @_ZSt9terminatev() #6 {
  call void @llvm.trap()
  ret void
}

; Function Attrs: cold noreturn nounwind memory(inaccessiblemem: write)
declare void @llvm.trap() #7

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #8

attributes #0 = { mustprogress nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { mustprogress "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { noreturn }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { mustprogress nounwind "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #7 = { cold noreturn nounwind memory(inaccessiblemem: write) }
attributes #8 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #9 = { nounwind }
attributes #10 = { noreturn nounwind }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i8 0, i8 2}
!2 = !{}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
!5 = distinct !{!5, !4}
