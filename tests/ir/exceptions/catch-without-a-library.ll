; A finished module that throws nothing needs neither the types that it catches nor the C++ library.
; RUN: llathe compile %s -o out.wasm
; RUN: call-with out.wasm { work() { throw "stop" } } => e.f()
; OUT: 2
; One that throws does.
; RUN: llathe compile %s thrower.ll -o out.wasm
; EXIT: 1
; CHECK: catching by type needs a C++ library with exceptions
@_ZTIi = external constant ptr

declare void @work()
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define i32 @f() personality ptr null {
  invoke void @work() to label %fine unwind label %pad
fine:
  ret i32 1
pad:
  %exception = landingpad { ptr, i32 } catch ptr @_ZTIi catch ptr null
  %payload = extractvalue { ptr, i32 } %exception, 0
  call ptr @__cxa_begin_catch(ptr %payload)
  call void @__cxa_end_catch()
  ret i32 2
}
; FILE: thrower.ll
declare void @__cxa_throw(ptr, ptr, ptr)

define void @thrower() {
  call void @__cxa_throw(ptr null, ptr null, ptr null)
  unreachable
}
