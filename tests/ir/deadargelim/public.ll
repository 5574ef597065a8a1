; A public function keeps its signature, but gets poison for what it ignores.
; RUN: llathe opt -passes=deadargelim %s
; CHECK: @g(i32 poison)
; COUNT-0: noundef

; The linker may pick a definition that uses the argument.
; RERUN: define void @g => define weak_odr void @g
; CHECK: @g(i32 noundef 1)

define void @g(i32 noundef %x) {
  ret void
}

define void @f() {
  call void @g(i32 noundef 1)
  ret void
}
