; The stack has the size that is asked for. It starts at address 0, so the first frame lies just below that size.
; RUN: llathe compile %s -o out.wasm
; CHECK-NOT: {{.}}
; RUN: call out.wasm (e.top() | 15) + 1
; OUT: 1048576
; RUN: llathe compile %s --stack-size 64K -o out.wasm
; CHECK-NOT: {{.}}
; RUN: call out.wasm (e.top() | 15) + 1
; OUT: 65536
; RUN: llathe compile %s --stack-size=4000000 -o out.wasm
; CHECK-NOT: {{.}}
; RUN: call out.wasm (e.top() | 15) + 1
; OUT: 4000000

define i32 @top() {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i32
  ret i32 %address
}
