; The payload is the buffer and what `setjmp` is to return, which is never zero.
declare void @llvm.wasm.throw(i32, ptr)
define void @$0(ptr %buffer, i32 %value) {
  %payload = getelementptr inbounds nuw i8, ptr %buffer, i32 8
  %at.value = getelementptr inbounds nuw i8, ptr %buffer, i32 12
  %nonzero = call i32 @llvm.umax.i32(i32 %value, i32 1)
  store ptr %buffer, ptr %payload
  store i32 %nonzero, ptr %at.value
  call void @llvm.wasm.throw(i32 1, ptr %payload)
  unreachable
}
