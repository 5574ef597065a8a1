; Data points to data, by address and by distance.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm String.fromCharCode(e.direct(), e.by_distance())
; OUT: ca

@text = private unnamed_addr constant [4 x i8] c"abc\00"
@tail = global ptr getelementptr (i8, ptr @text, i32 2)
@relative = constant [2 x i32] [i32 0, i32 sub (i32 ptrtoint (ptr @text to i32), i32 ptrtoint (ptr @relative to i32))]

define zeroext i8 @direct() {
  %p = load ptr, ptr @tail
  %r = load i8, ptr %p
  ret i8 %r
}

define zeroext i8 @by_distance() {
  %distance = load i32, ptr getelementptr (i8, ptr @relative, i32 4)
  %p = getelementptr i8, ptr @relative, i32 %distance
  %r = load i8, ptr %p
  ret i8 %r
}
