; Code that cannot run, or that leads only to `unreachable`.
; RUN: llathe opt -passes=simplifycfg %s
; CHECK: blockaddress(@address_taken, %never)

@target = global ptr blockaddress(@address_taken, %never)
declare void @other()
declare void @stop() noreturn

; CHECK-LABEL: define i32 @constant_branches(
; COUNT-0: {{br }}
; CHECK: ret i32 1
define i32 @constant_branches() {
  br i1 true, label %a, label %b
a:
  switch i32 2, label %b [i32 1, label %b i32 2, label %end]
b:
  br label %end
end:
  %r = phi i32 [1, %a], [2, %b]
  ret i32 %r
}

; CHECK-LABEL: @after_noreturn(
; CHECK: @stop
; CHECK-NEXT: unreachable
; COUNT-0: @other
define i32 @after_noreturn() {
  call void @stop()
  call void @other()
  ret i32 0
}

; CHECK-LABEL: @store_before_unreachable(
; COUNT-0: {{br }}
define i32 @store_before_unreachable(i1 %c, ptr %p) {
  br i1 %c, label %a, label %b
a:
  store i32 0, ptr %p
  unreachable
b:
  ret i32 0
}

; The call may exit.
; CHECK-LABEL: @call_before_unreachable(
; CHECK: @other
define i32 @call_before_unreachable(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @other()
  unreachable
b:
  ret i32 0
}

; CHECK-LABEL: @endless_loop(
; COUNT-2: {{br }}
; COUNT-0: unreachable
define i32 @endless_loop() {
  br label %a
a:
  br label %b
b:
  br label %a
}

; CHECK-LABEL: @address_taken(
; CHECK: unreachable
define void @address_taken() {
  ret void
never:
  ret void
}
