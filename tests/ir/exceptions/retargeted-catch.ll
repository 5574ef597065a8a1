; The description of a type has the layout of its own target.
; RUN: llathe compile -c %s -o out.o
; EXIT: 1
; CHECK: cannot read the types that retargeted IR catches
; CHECK: -fwasm-exceptions
target triple = "x86_64-unknown-linux-gnu"

@_ZTIi = external constant ptr
declare void @work()

define i32 @f() personality ptr null {
  invoke void @work() to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  landingpad { ptr, i32 } catch ptr @_ZTIi
  ret i32 1
}
