; Adds `%x` up `%n` times.
define i8 @src(i8 noundef %x, i8 noundef %n) {
entry:
  br label %head

head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %sum = phi i8 [ 0, %entry ], [ %more, %body ]
  %is.done = icmp eq i8 %i, %n
  br i1 %is.done, label %done, label %body

body:
  %more = add i8 %sum, %x
  %next = add i8 %i, 1
  br label %head

done:
  ret i8 %sum
}

define i8 @tgt(i8 noundef %x, i8 noundef %n) {
  %product = mul i8 %x, %n
  ret i8 %product
}
