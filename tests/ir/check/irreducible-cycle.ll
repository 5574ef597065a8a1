; What held in the last iteration of an irreducible cycle does not decide a branch in this one.
; RUN: llathe check -passes=jump-threading --min-checked=100 %s
; CHECK: No difference
; CHECK-NOT: {{error|warning}}
; RUN: llathe check -O2 --min-checked=100 %s
; CHECK: No difference
; CHECK-NOT: {{error|warning}}
declare void @note(i32)

define i32 @f(i1 %c0, i1 %c1, i1 %c2, i32 %n) {
  br i1 %c0, label %left, label %right
left:
  call void @note(i32 -1)
  br label %enter
right:
  call void @note(i32 -2)
  br label %enter
enter:
  %k = phi i1 [%c1, %left], [true, %right]
  br i1 %k, label %step, label %test
test:
  %go = phi i1 [%c2, %enter], [true, %again]
  %q = phi i32 [%n, %enter], [%v, %again]
  br i1 %go, label %step, label %out
step:
  %p = phi i32 [0, %enter], [%q, %test]
  %v = add i32 %p, 1
  %t = icmp ult i32 %v, 10
  br i1 %t, label %again, label %done
again:
  call void @note(i32 %v)
  br label %test
out:
  ret i32 -1
done:
  ret i32 %v
}
