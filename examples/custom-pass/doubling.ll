; The factor becomes a constant only once `mem2reg` has run.
define i32 @double(i32 %x) {
  %slot = alloca i32
  store i32 2, ptr %slot
  %factor = load i32, ptr %slot
  %product = mul i32 %x, %factor
  ret i32 %product
}
