; Raises a number to an integer power by repeated squaring.
define $1 @$0($1 %base, i32 %exponent) {
entry:
  %magnitude = call i32 @llvm.abs.i32(i32 %exponent, i1 false)
  br label %step

step:
  %product = phi $1 [1.0, %entry], [%product.next, %step]
  %square = phi $1 [%base, %entry], [%square.next, %step]
  %bits = phi i32 [%magnitude, %entry], [%bits.next, %step]
  %is.set = trunc i32 %bits to i1
  %multiplied = fmul $1 %product, %square
  %product.next = select i1 %is.set, $1 %multiplied, $1 %product
  %square.next = fmul $1 %square, %square
  %bits.next = lshr i32 %bits, 1
  %more = icmp ne i32 %bits.next, 0
  br i1 %more, label %step, label %done

done:
  %reciprocal = fdiv $1 1.0, %product.next
  %is.negative = icmp slt i32 %exponent, 0
  %result = select i1 %is.negative, $1 %reciprocal, $1 %product.next
  ret $1 %result
}
