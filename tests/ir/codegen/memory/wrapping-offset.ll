; An offset that may wrap is not left to the load.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call out.wasm [e.wrapping(-8), e.from_the_middle(-2), e.from_the_middle(1), e.narrow_index(0x1fe)]
; OUT: 0,10,40,20

@array = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]

define i32 @wrapping(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 24
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @from_the_middle(i32 %i) {
  %q = getelementptr inbounds i32, ptr getelementptr inbounds (i8, ptr @array, i32 8), i32 %i
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @narrow_index(i32 %i) {
  %byte = trunc i32 %i to i8
  %q = getelementptr i32, ptr getelementptr (i8, ptr @array, i32 12), i8 %byte
  %r = load i32, ptr %q
  ret i32 %r
}
