; Takes the remainder of the significands as integers, bringing down eleven bits of the difference between the
; exponents at a time. The result is exact.
define $1 @$0($1 %a, $1 %b) {
entry:
  %x = $2 $1 %a to double
  %y = $2 $1 %b to double
  %x.abs = call double @llvm.fabs.f64(double %x)
  %y.abs = call double @llvm.fabs.f64(double %y)
  %is.smaller = fcmp olt double %x.abs, %y.abs
  br i1 %is.smaller, label %unchanged, label %check

unchanged:
  ret $1 %a

check:
  %x.is.finite = fcmp olt double %x.abs, 0x7FF0000000000000
  %y.is.number = fcmp ogt double %y.abs, 0.0
  %is.defined = and i1 %x.is.finite, %y.is.number
  br i1 %is.defined, label %unpack, label %undefined

undefined:
  ret $1 0x7FF8000000000000

unpack:
  ; An exponent counts from that of subnormal numbers. Taking it from the bits leaves the implied one.
  %x.bits = bitcast double %x.abs to i64
  %x.field = lshr i64 %x.bits, 52
  %x.exponent = call i64 @llvm.usub.sat.i64(i64 %x.field, i64 1)
  %x.base = shl i64 %x.exponent, 52
  %x.significand = sub i64 %x.bits, %x.base
  %y.bits = bitcast double %y.abs to i64
  %y.field = lshr i64 %y.bits, 52
  %y.exponent = call i64 @llvm.usub.sat.i64(i64 %y.field, i64 1)
  %y.base = shl i64 %y.exponent, 52
  %y.significand = sub i64 %y.bits, %y.base
  %distance = sub i64 %x.exponent, %y.exponent
  br label %step

step:
  %left = phi i64 [%x.significand, %unpack], [%left.next, %step]
  %todo = phi i64 [%distance, %unpack], [%todo.next, %step]
  %count = call i64 @llvm.umin.i64(i64 %todo, i64 11)
  %widened = shl i64 %left, %count
  %left.next = urem i64 %widened, %y.significand
  %todo.next = sub i64 %todo, %count
  %more = icmp ne i64 %todo.next, 0
  br i1 %more, label %step, label %pack

pack:
  ; The result counts in the last place of the divisor.
  %y.next.bits = xor i64 %y.bits, 1
  %y.next = bitcast i64 %y.next.bits to double
  %unit = fsub double %y.abs, %y.next
  %units = sitofp i64 %left.next to double
  %magnitude = fmul double %units, %unit
  %signed = call double @llvm.copysign.f64(double %magnitude, double %x)
  %result = $3 double %signed to $1
  ret $1 %result
}
