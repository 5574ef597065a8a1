; An access of a target extension type that states no alignment gets that of the type's layout.
; RUN: llathe opt %s
; CHECK: %count = {{.*}} align 2
; CHECK: %tuple = {{.*}} align 32
; CHECK: %lanes = {{.*}} align 16
; CHECK: %image = {{.*}} align 8
; CHECK: %record = {{.*}} align 8
define void @f(ptr %p) {
  %count = load target("aarch64.svcount"), ptr %p
  %tuple = load target("riscv.vector.tuple", <vscale x 16 x i8>, 2), ptr %p
  %lanes = load <4 x target("llvm.test.vectorelement")>, ptr %p
  %image = load target("spirv.Image"), ptr %p
  %record = load { i8, target("spirv.Event") }, ptr %p
  ret void
}
