; What the code generator does not understand is refused by name, with its place, and `opt` keeps it.
; RUN: llathe compile %s -o out.wasm
; EXIT: 1
; CHECK: the attribute `frobnicate` cannot be compiled
; CHECK: by-name.ll:
; RUN: llathe opt -O2 %s
; CHECK: "frobnicate"="twice"
; RUN: llathe compile sanitizer.ll -o out.wasm
; EXIT: 1
; CHECK: `sanitize_address` cannot be compiled: llathe adds no instrumentation; compile without `-fsanitize`
; RUN: llathe compile -c coverage.ll -o out.o
; EXIT: 1
; CHECK: the section `__llvm_covmap`
; RUN: llathe compile flag.ll -o out.wasm
; EXIT: 1
; CHECK: the module flag `Some Flag`
; RUN: llathe compile convention.ll -o out.wasm
; EXIT: 1
; CHECK: the calling convention `swiftcc`
; CHECK: convention.ll:3:
; RUN: llathe compile bundle.ll -o out.wasm
; EXIT: 1
; CHECK: the operand bundle `deopt`
; RUN: llathe compile collector.ll -o out.wasm
; EXIT: 1
; CHECK: the keyword `gc`
; RUN: llathe compile denormal.ll -o out.wasm
; EXIT: 1
; CHECK: in function @adds: WebAssembly never takes a denormal for zero
; RUN: llathe compile forbidden.ll -o out.wasm
; EXIT: 1
; CHECK: `dontcall-error`: too large
; RUN: llathe compile --side-module interposed.ll -o out.so
; EXIT: 1
; CHECK: `SemanticInterposition`
define void @f() "frobnicate"="twice" {
  ret void
}
; FILE: sanitizer.ll
define void @f() sanitize_address { ret void }
; FILE: coverage.ll
@map = constant i32 1, section "__llvm_covmap"
; FILE: flag.ll
!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 1, !"Some Flag", i32 1}
; FILE: convention.ll
declare swiftcc void @g()
define void @f() {
  call swiftcc void @g()
  ret void
}
; FILE: bundle.ll
declare void @g()
define void @f() { call void @g() ["deopt"(i32 1)]  ret void }
; FILE: collector.ll
define void @f() gc "shadow-stack" { ret void }
; FILE: denormal.ll
define float @moves(float %x) "denormal-fp-math"="preserve-sign" { ret float %x }
define float @rounds(float %x) "denormal-fp-math"="preserve-sign,ieee" { %y = fadd float %x, %x  ret float %y }
define float @adds(float %x) "denormal-fp-math"="preserve-sign" { %y = fadd float %x, %x  ret float %y }
; FILE: forbidden.ll
declare void @g() "dontcall-error"="too large"
define void @f() { call void @g()  ret void }
; FILE: interposed.ll
define void @f() { ret void }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
