; Passes over equal words, and then looks for the byte that differs.
define i32 @$0(ptr %a, ptr %b, i32 %len) {
entry:
  br label %words

words:
  %word.at = phi i32 [0, %entry], [%word.next, %word]
  %left = sub i32 %len, %word.at
  %has.word = icmp uge i32 %left, 8
  br i1 %has.word, label %word, label %bytes

word:
  %word.a.at = getelementptr i8, ptr %a, i32 %word.at
  %word.b.at = getelementptr i8, ptr %b, i32 %word.at
  %word.a = load i64, ptr %word.a.at, align 1
  %word.b = load i64, ptr %word.b.at, align 1
  %word.next = add i32 %word.at, 8
  %same.word = icmp eq i64 %word.a, %word.b
  br i1 %same.word, label %words, label %bytes

bytes:
  %at = phi i32 [%word.at, %words], [%word.at, %word], [%next, %byte]
  %has.byte = icmp ne i32 %at, %len
  br i1 %has.byte, label %byte, label %end

byte:
  %a.at = getelementptr i8, ptr %a, i32 %at
  %b.at = getelementptr i8, ptr %b, i32 %at
  %byte.a = load i8, ptr %a.at
  %byte.b = load i8, ptr %b.at
  %wide.a = zext i8 %byte.a to i32
  %wide.b = zext i8 %byte.b to i32
  %difference = sub i32 %wide.a, %wide.b
  %next = add i32 %at, 1
  %same.byte = icmp eq i32 %difference, 0
  br i1 %same.byte, label %bytes, label %end

end:
  %result = phi i32 [0, %bytes], [%difference, %byte]
  ret i32 %result
}
