; Frames are aligned, and given back.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { see: (address) => address } => \
; RUN:   [e.aligned() % 256, e.dynamic(33), e.top()]
; OUT: 0,7,1048576

declare i32 @see(ptr)

define i32 @top() {
  %p = call ptr @llvm.stacksave.p0()
  %r = ptrtoint ptr %p to i32
  ret i32 %r
}

define i32 @aligned() {
  %small = alloca i8
  %big = alloca i32, align 256
  call i32 @see(ptr %small)
  %r = call i32 @see(ptr %big)
  ret i32 %r
}

define i32 @dynamic(i32 %n) {
  %fixed = alloca i32
  store i32 7, ptr %fixed
  %saved = call ptr @llvm.stacksave.p0()
  %first = alloca i16, i32 %n, align 64
  %bytes = shl i32 %n, 1
  call void @llvm.memset.p0.i32(ptr %first, i8 -1, i32 %bytes, i1 false)
  call void @llvm.stackrestore.p0(ptr %saved)
  %second = alloca i16, i32 %n, align 64
  %same = icmp eq ptr %first, %second
  %address = ptrtoint ptr %first to i32
  %misaligned = and i32 %address, 63
  %kept = load i32, ptr %fixed
  %sum = add i32 %kept, %misaligned
  %r = select i1 %same, i32 %sum, i32 -1
  ret i32 %r
}
