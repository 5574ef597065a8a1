; The rules that rewrite calls of intrinsics.

; RULE: useless_hint
define void @f() {
  call void @llvm.assume(i1 true)
  ret void
}

; RULE: answer_query
define i1 @f(i$N %x) {
  %r = call i1 @llvm.is.constant(i$N $(%x|3))
  ret i1 %r
}

; RULE: count_of_non_zero
define i$N @f(i$N %x) {
  %a = or i$N %x, 4
  %r = call i$N @llvm.$(ctlz|cttz)(i$N %a, i1 false)
  ret i$N %r
}

; RULE: unchecked_arithmetic
define i$N @f(i$N %x, i$N %y) {
  %a = call { i$N, i1 } @llvm.$(sadd|usub|smul).with.overflow(i$N %x, i$N %y)
  %r = extractvalue { i$N, i1 } %a, 0
  ret i$N %r
}

; RULE: unchecked_arithmetic
define i1 @f(i$N %x) {
  %a = and i$N %x, 7
  %b = call { i$N, i1 } @llvm.$(sadd|uadd|umul).with.overflow(i$N %a, i$N 3)
  %r = extractvalue { i$N, i1 } %b, 1
  ret i1 %r
}
