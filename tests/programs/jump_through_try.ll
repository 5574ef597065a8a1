; ModuleID = 'jump_through_try.cpp'
source_filename = "jump_through_try.cpp"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasi"

@_ZL6buffer = internal global [32 x i64] zeroinitializer, align 16
@_ZTIi = external constant ptr

; Function Attrs: mustprogress
define i32 @either(i32 noundef %0) #0 personality ptr @__gxx_wasm_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca ptr, align 4
  %8 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #8
  store volatile i32 0, ptr %4, align 4
  %9 = call i32 @setjmp(ptr noundef @_ZL6buffer) #9
  %10 = icmp eq i32 %9, 20
  br i1 %10, label %11, label %14

11:                                               ; preds = %1
  %12 = load volatile i32, ptr %4, align 4
  %13 = add nsw i32 %12, 20
  store i32 %13, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %50

14:                                               ; preds = %1
  call void @llvm.lifetime.start.p0(ptr %6) #8
  store i32 0, ptr %6, align 4
  br label %15

15:                                               ; preds = %40, %14
  %16 = load i32, ptr %6, align 4
  %17 = load i32, ptr %3, align 4
  %18 = icmp sle i32 %16, %17
  br i1 %18, label %20, label %19

19:                                               ; preds = %15
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %6) #8
  br label %48

20:                                               ; preds = %15
  %21 = load i32, ptr %6, align 4
  invoke void @_ZL5leavei(i32 noundef %21)
          to label %43 unwind label %22

22:                                               ; preds = %20
  %23 = catchswitch within none [label %24] unwind label %46

24:                                               ; preds = %22
  %25 = catchpad within %23 [ptr @_ZTIi]
  %26 = call ptr @llvm.wasm.get.exception(token %25)
  store ptr %26, ptr %7, align 4
  %27 = call i32 @llvm.wasm.get.ehselector(token %25)
  %28 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #8
  %29 = icmp eq i32 %27, %28
  br i1 %29, label %30, label %38

30:                                               ; preds = %24
  call void @llvm.lifetime.start.p0(ptr %8) #8
  %31 = load ptr, ptr %7, align 4
  %32 = call ptr @__cxa_begin_catch(ptr %31) #8 [ "funclet"(token %25) ]
  %33 = load i32, ptr %32, align 4
  store i32 %33, ptr %8, align 4
  %34 = load volatile i32, ptr %4, align 4
  %35 = load i32, ptr %8, align 4
  %36 = add nsw i32 %34, %35
  store volatile i32 %36, ptr %4, align 4
  call void @__cxa_end_catch() #8 [ "funclet"(token %25) ]
  call void @llvm.lifetime.end.p0(ptr %8) #8
  catchret from %25 to label %37

37:                                               ; preds = %30
  br label %39

38:                                               ; preds = %24
  call void @llvm.wasm.rethrow() #6 [ "funclet"(token %25) ]
  unreachable

39:                                               ; preds = %37, %43
  br label %40

40:                                               ; preds = %39
  %41 = load i32, ptr %6, align 4
  %42 = add nsw i32 %41, 1
  store i32 %42, ptr %6, align 4
  br label %15, !llvm.loop !1

43:                                               ; preds = %20
  %44 = load volatile i32, ptr %4, align 4
  %45 = add nsw i32 %44, 1
  store volatile i32 %45, ptr %4, align 4
  br label %39

46:                                               ; preds = %22
  %47 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %6) #8
  cleanupret from %47 unwind label %52

48:                                               ; preds = %19
  %49 = load volatile i32, ptr %4, align 4
  store i32 %49, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %50

50:                                               ; preds = %48, %11
  call void @llvm.lifetime.end.p0(ptr %4) #8
  %51 = load i32, ptr %2, align 4
  ret i32 %51

52:                                               ; preds = %46
  %53 = cleanuppad within none []
  call void @llvm.lifetime.end.p0(ptr %4) #8
  cleanupret from %53 unwind to caller
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: returns_twice
declare i32 @setjmp(ptr noundef) #2

; Function Attrs: mustprogress noinline
define internal void @_ZL5leavei(i32 noundef %0) #3 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = icmp eq i32 %3, 1
  br i1 %4, label %5, label %7

5:                                                ; preds = %1
  %6 = call ptr @__cxa_allocate_exception(i32 4) #8
  store i32 10, ptr %6, align 16
  call void @__cxa_throw(ptr %6, ptr @_ZTIi, ptr null) #6
  unreachable

7:                                                ; preds = %1
  %8 = load i32, ptr %2, align 4
  %9 = icmp eq i32 %8, 2
  br i1 %9, label %10, label %11

10:                                               ; preds = %7
  call void @longjmp(ptr noundef @_ZL6buffer, i32 noundef 20) #6
  unreachable

11:                                               ; preds = %7
  ret void
}

declare i32 @__gxx_wasm_personality_v0(...)

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.wasm.get.exception(token) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare i32 @llvm.wasm.get.ehselector(token) #4

; Function Attrs: nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #5

declare ptr @__cxa_begin_catch(ptr)

declare void @__cxa_end_catch()

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: noreturn
declare void @llvm.wasm.rethrow() #6

declare ptr @__cxa_allocate_exception(i32)

declare void @__cxa_throw(ptr, ptr, ptr)

; Function Attrs: noreturn
declare void @longjmp(ptr noundef, i32 noundef) #7

attributes #0 = { mustprogress "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #3 = { mustprogress noinline "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #4 = { nocallback nofree nosync nounwind willreturn }
attributes #5 = { nounwind memory(none) }
attributes #6 = { noreturn }
attributes #7 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+exception-handling,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext,+simd128" }
attributes #8 = { nounwind }
attributes #9 = { returns_twice }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
