; Loops, with a bound of three iterations.

; What happens past the bound is not seen, and the verdict says so.
define i8 @count(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}
define i8 @count.bounded(i8 noundef %n) {
  ret i8 %n
}
define i8 @count.bounded.late(i8 noundef %n) {
  %r = and i8 %n, 3
  ret i8 %r
}
define i8 @count.wrong(i8 noundef %n) {
  %c = icmp eq i8 %n, 3
  %r = select i1 %c, i8 0, i8 %n
  ret i8 %r
}
define i8 @count.wrong.endless(i8 noundef %n) {
entry:
  br label %head
head:
  br label %head
}

; A loop that cannot pass the bound is covered whole.
define i8 @short(i8 noundef range(i8 0, 3) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}
define i8 @short.right(i8 noundef range(i8 0, 3) %n) {
  ret i8 %n
}

; So is one with a small constant count.
define i8 @fixed() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, 20
  br i1 %c, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}
define i8 @fixed.right() {
  ret i8 20
}
define i8 @fixed.wrong() {
  ret i8 19
}

; A loop that always passes the bound proves nothing.
define i8 @long() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, 200
  br i1 %c, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}
define i8 @long.open() {
  ret i8 0
}
; Unless nothing has changed.
define i8 @long.right() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, 200
  br i1 %c, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret i8 %i
}
define i8 @long.open.flag() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i8 %i, 200
  br i1 %c, label %body, label %done
body:
  %next = add nsw i8 %i, 1
  br label %head
done:
  ret i8 %i
}
