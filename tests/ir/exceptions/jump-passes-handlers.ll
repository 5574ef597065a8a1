; `longjmp` is no exception to a cleanup or to `catch (...)`.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm e.f()
; OUT: 5
; RUN: llathe compile -O0 --exceptions=standard %s -o out.wasm
; RUN: call out.wasm e.f()
; OUT: 5
target triple = "wasm32-unknown-unknown"

@buffer = global [40 x i32] zeroinitializer

declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)

define internal void @cleans() personality ptr null {
  invoke void @longjmp(ptr @buffer, i32 5) to label %fine unwind label %pad
fine:
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @longjmp(ptr @buffer, i32 6)
  resume { ptr, i32 } %exception
}

define internal void @catches() personality ptr null {
  invoke void @cleans() to label %fine unwind label %pad
fine:
  ret void
pad:
  landingpad { ptr, i32 } catch ptr null
  ret void
}

define i32 @f() {
  %value = call i32 @setjmp(ptr @buffer)
  %is.first = icmp eq i32 %value, 0
  br i1 %is.first, label %first, label %done
first:
  call void @catches()
  br label %done
done:
  ret i32 %value
}
