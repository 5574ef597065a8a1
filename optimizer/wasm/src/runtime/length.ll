define i32 @$0(ptr %text) {
entry:
  br label %step

step:
  %len = phi i32 [0, %entry], [%next, %step]
  %at = getelementptr i8, ptr %text, i32 %len
  %byte = load i8, ptr %at
  %next = add i32 %len, 1
  %is.end = icmp eq i8 %byte, 0
  br i1 %is.end, label %end, label %step

end:
  ret i32 %len
}
