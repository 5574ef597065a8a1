; Copies upward, unless that would overwrite bytes before they are read.
define ptr @$0(ptr %to, ptr %from, i32 %len) {
entry:
  %to.address = ptrtoint ptr %to to i32
  %from.address = ptrtoint ptr %from to i32
  %distance = sub i32 %to.address, %from.address
  %is.downward = icmp ult i32 %distance, %len
  br label %test

test:
  %left = phi i32 [%len, %entry], [%after.word, %word], [%after.byte, %byte]
  %done = sub i32 %len, %left
  %has.word = icmp uge i32 %left, 8
  br i1 %has.word, label %word, label %tail

word:
  %after.word = sub i32 %left, 8
  %word.at = select i1 %is.downward, i32 %after.word, i32 %done
  %word.from = getelementptr i8, ptr %from, i32 %word.at
  %word.to = getelementptr i8, ptr %to, i32 %word.at
  %eight = load i64, ptr %word.from, align 1
  store i64 %eight, ptr %word.to, align 1
  br label %test

tail:
  %has.byte = icmp ne i32 %left, 0
  br i1 %has.byte, label %byte, label %end

byte:
  %after.byte = sub i32 %left, 1
  %byte.at = select i1 %is.downward, i32 %after.byte, i32 %done
  %byte.from = getelementptr i8, ptr %from, i32 %byte.at
  %byte.to = getelementptr i8, ptr %to, i32 %byte.at
  %one = load i8, ptr %byte.from
  store i8 %one, ptr %byte.to
  br label %test

end:
  ret ptr %to
}
