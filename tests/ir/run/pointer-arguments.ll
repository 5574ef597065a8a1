; The memory behind an argument is aligned, set, and as large as the attributes say.
; RUN: llathe run --interpret %s --invoke first -- abcd
; OUT: 1684234849
; RUN: llathe run --interpret %s --invoke last -- a
; OUT: 0
; RUN: llathe run --interpret %s --invoke copied -- ab
; OUT: 25185
; RUN: llathe run %s --invoke copied -- ab
; OUT: 25185
; RUN: llathe run --interpret %s --invoke pair -- 7
; OUT: 7 0.5
; RUN: llathe run %s --invoke pair -- 7
; OUT: 7 0.5
; RUN: llathe run --interpret %s --invoke pair -- room 7
; CHECK-NOT: error
%Pair = type { i64, double }

define i32 @first(ptr %p) {
  %word = load i32, ptr %p
  ret i32 %word
}

define i64 @last(ptr noundef align 256 dereferenceable(32) %p) {
  %at = getelementptr inbounds i64, ptr %p, i32 3
  %word = load i64, ptr %at
  ret i64 %word
}

define i64 @copied(ptr byval(%Pair) align 8 %p) {
  %word = load i64, ptr %p
  ret i64 %word
}

define void @pair(ptr sret(%Pair) align 8 %result, i64 %x) {
  store i64 %x, ptr %result
  %second = getelementptr inbounds %Pair, ptr %result, i32 0, i32 1
  store double 0.5, ptr %second
  ret void
}
