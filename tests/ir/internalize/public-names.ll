; What is named, is in `llvm.used` or shares a comdat with such a global stays public.
; RUN: llathe opt -passes=internalize<preserve-gv=main;preserve-gv=api_*> %s
; COUNT-2: internal
; CHECK: @secret = internal global
; CHECK: define internal void @helper

$shared = comdat any
@llvm.used = appending global [1 x ptr] [ptr @used], section "llvm.metadata"
@used = global i8 0
@partner = linkonce_odr global i8 0, comdat($shared)
@secret = hidden global i8 0
declare void @outside()

define linkonce_odr void @api_open() comdat($shared) {
  ret void
}

define void @main() {
  ret void
}

define weak void @helper() {
  ret void
}
