; Two induction variables are equal only if one assumes so, which `gvn` does not.
; RUN: llathe opt -passes=gvn %s
; COUNT-2: phi
; RUN: llathe opt -passes=newgvn %s
; COUNT-1: phi
; CHECK: ret i32 0

; The steps differ.
; RERUN: %j, 1 => %j, 2
; COUNT-2: phi

; One may be poison where the other is not.
; RERUN: add i32 %i, => add nsw i32 %i,
; CHECK: add i32 %j, 1

define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %j = phi i32 [0, %entry], [%j1, %loop]
  %i1 = add i32 %i, 1
  %j1 = add i32 %j, 1
  %more = icmp ult i32 %i1, %n
  br i1 %more, label %loop, label %done
done:
  %r = sub i32 %i1, %j1
  ret i32 %r
}
