; A callee stays apart from a caller that lacks an attribute which protects its code.
; RUN: llathe opt -passes=inline %s
; CHECK: call void @sspstrong()
; CHECK: call void @sanitize_address()
; CHECK: call void @null_pointer_is_valid()
; CHECK: call void @noimplicitfloat()
; CHECK: call void @speculative_load_hardening()
; CHECK: call void @no_builtins()
; CHECK: call void @no_jump_tables()
; CHECK: call void @instrument_function_entry()
; CHECK: call void @presplitcoroutine()
; CHECK: call void @returns_twice()
; CHECK-NEXT: ret void
define void @caller() ssp {
  call void @sspstrong()
  call void @sanitize_address()
  call void @null_pointer_is_valid()
  call void @noimplicitfloat()
  call void @speculative_load_hardening()
  call void @no_builtins()
  call void @no_jump_tables()
  call void @instrument_function_entry()
  call void @presplitcoroutine()
  call void @returns_twice()
  call void @weaker()
  ret void
}

define void @sspstrong() sspstrong { ret void }
define void @sanitize_address() sanitize_address { ret void }
define void @null_pointer_is_valid() null_pointer_is_valid { ret void }
define void @noimplicitfloat() noimplicitfloat { ret void }
define void @speculative_load_hardening() speculative_load_hardening { ret void }
define void @no_builtins() "no-builtins" { ret void }
define void @no_jump_tables() "no-jump-tables"="true" { ret void }
define void @instrument_function_entry() "instrument-function-entry"="enter" { ret void }
define void @presplitcoroutine() presplitcoroutine { ret void }
define void @returns_twice() returns_twice { ret void }
define void @weaker() { ret void }
