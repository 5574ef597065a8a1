; Fills downward, eight bytes at a time while there are as many.
define ptr @$0(ptr %to, i32 %value, i32 %len) {
entry:
  %one = trunc i32 %value to i8
  %wide = zext i8 %one to i64
  %eight = mul i64 %wide, 72340172838076673
  br label %test

test:
  %left = phi i32 [%len, %entry], [%after.word, %word], [%after.byte, %byte]
  %has.word = icmp uge i32 %left, 8
  br i1 %has.word, label %word, label %tail

word:
  %after.word = sub i32 %left, 8
  %word.to = getelementptr i8, ptr %to, i32 %after.word
  store i64 %eight, ptr %word.to, align 1
  br label %test

tail:
  %has.byte = icmp ne i32 %left, 0
  br i1 %has.byte, label %byte, label %end

byte:
  %after.byte = sub i32 %left, 1
  %byte.to = getelementptr i8, ptr %to, i32 %after.byte
  store i8 %one, ptr %byte.to
  br label %test

end:
  ret ptr %to
}
