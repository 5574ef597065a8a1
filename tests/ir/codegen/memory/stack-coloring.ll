; Allocas share memory only if their lifetimes are apart.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: call-with out.wasm { see: (address) => address } => e.f(1)
; OUT: 100

declare i32 @see(ptr)

define i32 @f(i1 %overlap) {
  %a = alloca [100 x i8]
  %b = alloca [100 x i8]
  %c = alloca [100 x i8]
  call void @llvm.lifetime.start.p0(ptr %a)
  %pa = call i32 @see(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %pb = call i32 @see(ptr %b)
  br i1 %overlap, label %last, label %end
end:
  call void @llvm.lifetime.end.p0(ptr %b)
  br label %last
last:
  call void @llvm.lifetime.start.p0(ptr %c)
  %pc = call i32 @see(ptr %c)
  %shared = sub i32 %pb, %pa
  %apart = sub i32 %pc, %pb
  %r = add i32 %shared, %apart
  ret i32 %r
}
