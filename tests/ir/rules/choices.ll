; The rules that rewrite selects, phis and branches.

; RULE: fold_into_select
define i$N @f(i1 %c) {
  %a = select i1 %c, i$N $MAX, i$N 3
  %r = $(add nsw|shl nuw|xor) i$N %a, 2
  ret i$N %r
}

; RULE: select_on_not
define i$N @f(i$N %x, i$N %y, i1 %c) {
  %a = xor i1 %c, true
  %r = select i1 %a, i$N %x, i$N %y
  ret i$N %r
}

; RULE: nested_select
define i$N @f(i$N %x, i$N %y, i$N %z, i1 %c) {
  %a = select i1 %c, i$N %x, i$N %y
  %r = select i1 %c, $(i$N %a, i$N %z|i$N %z, i$N %a)
  ret i$N %r
}

; RULE: select_to_logic
define i1 @f(i$N %x, i$N noundef %o) {
  %a = icmp ult i$N %x, 3
  %b = icmp ugt i$N $(%x|5), %o
  %r = select i1 %a, $(i1 %b, i1 false|i1 true, i1 %b)
  ret i1 %r
}

; RULE: select_to_extension
define i$N @f(i1 %c) {
  %r = select i1 %c, $(i$N 1, i$N 0|i$N -1, i$N 0|i$N 0, i$N 1)
  ret i$N %r
}

; RULE: select_to_extremum
define i$N @f(i$N %x, i$N %y) {
  %a = icmp $(ult|samesign ugt|sle|sgt) i$N %x, %y
  %r = select i1 %a, $(i$N %x, i$N %y|i$N %y, i$N %x)
  ret i$N %r
}

; RULE: select_to_abs
define i$N @f(i$N %x) {
  %b = sub $(|nsw) i$N 0, %x
  %a = icmp slt i$N %x, 0
  %r = select i1 %a, i$N %b, i$N %x
  ret i$N %r
}

; RULE: select_of_operations
define i$N @f(i$N %x, i$N %y, i$N %z, i1 %c) {
  %a = add nsw i$N %x, %y
  %b = add $(|nsw) i$N %x, %z
  %r = select i1 %c, i$N %a, i$N %b
  ret i$N %r
}

; RULE: fold_into_phi
define i$N @f(i1 %c) {
entry:
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %a = phi i$N [ -1, %entry ], [ 2, %then ]
  %r = $(add nuw|xor) i$N %a, 3
  ret i$N %r
}

; RULE: dead_cycle
define void @f(i$N %x, i$N %y) {
entry:
  br label %loop
loop:
  %a = phi i$N [ %x, %entry ], [ %b, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %b = add i$N %a, %y
  br i1 %again, label %loop, label %end
end:
  ret void
}

; RULE: split_aggregate_phi
define i$N @f(i$N %x, i1 %c, { i$N, i1 } %u) {
entry:
  br i1 %c, label %then, label %end
then:
  %b = insertvalue { i$N, i1 } %u, i$N %x, 0
  br label %end
end:
  %a = phi { i$N, i1 } [ %u, %entry ], [ %b, %then ]
  %e = extractvalue { i$N, i1 } %a, 0
  %l = extractvalue { i$N, i1 } %a, 1
  %r = select i1 %l, i$N %e, i$N 2
  ret i$N %r
}

; RULE: phi_of_operations
define i$N @f(i$N %x, i$N %y, i1 %c) {
entry:
  %a = add nsw i$N %x, 3
  br i1 %c, label %then, label %end
then:
  %b = add $(|nsw) i$N %y, 3
  br label %end
end:
  %r = phi i$N [ %a, %entry ], [ %b, %then ]
  ret i$N %r
}

; RULE: sink_to_user
define void @f(i$N %x, i$N %y, i1 %c, ptr %p, ptr %q) {
entry:
  %a = $(udiv i$N %x, %y|load i$N, ptr %p)
  br i1 %c, label %then, label %end
then:
  store i$N %a, ptr %q
  br label %end
end:
  ret void
}

; RULE: branch_on_not
define i$N @f(i$N %x, i$N %y, i1 %c) {
entry:
  %a = xor i1 %c, true
  br i1 %a, label %then, label %end
then:
  br label %end
end:
  %r = phi i$N [ %x, %entry ], [ %y, %then ]
  ret i$N %r
}

; RULE: switch_on_source
define i$N @f(i$N %x, i$HALF %m) {
entry:
  %a = $(add nsw i$N %x, 3|zext i$HALF %m to i$N|sext i$HALF %m to i$N)
  switch i$N %a, label %end [ i$N 1, label %then i$N 2, label %then ]
then:
  br label %end
end:
  %r = phi i$N [ 1, %entry ], [ 2, %then ]
  ret i$N %r
}

; RULE: select_to_clamp
define i$N @f(i$N %x) {
  %a = icmp $(slt|sle) i$N %x, -3
  %b = call i$N @llvm.smin.i$N(i$N %x, i$N 100)
  %r = select i1 %a, i$N -3, i$N %b
  ret i$N %r
}
