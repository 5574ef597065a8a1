; Counts the primes below a limit, written as a front end would before optimizing:
; every variable lives in a stack slot.
;
;   llathe opt -O2 examples/primes.ll
;   llathe compile examples/primes.ll -o primes.wasm
;   node examples/run.mjs primes.wasm count_primes 1000000

define internal i1 @divides(i32 %divisor, i32 %n) {
  %rest = urem i32 %n, %divisor
  %exact = icmp eq i32 %rest, 0
  ret i1 %exact
}

define internal i1 @is_prime(i32 %n) {
entry:
  %divisor.slot = alloca i32
  store i32 2, ptr %divisor.slot
  br label %test

test:
  %divisor = load i32, ptr %divisor.slot
  %square = mul i32 %divisor, %divisor
  %exhausted = icmp ugt i32 %square, %n
  br i1 %exhausted, label %done, label %try

try:
  %next = add i32 %divisor, 1
  store i32 %next, ptr %divisor.slot
  %found = call i1 @divides(i32 %divisor, i32 %n)
  br i1 %found, label %done, label %test

done:
  ret i1 %exhausted
}

define i32 @count_primes(i32 %limit) {
entry:
  %n.slot = alloca i32
  %count.slot = alloca i32
  store i32 2, ptr %n.slot
  store i32 0, ptr %count.slot
  br label %test

test:
  %n = load i32, ptr %n.slot
  %count = load i32, ptr %count.slot
  %more = icmp slt i32 %n, %limit
  br i1 %more, label %step, label %done

step:
  %prime = call i1 @is_prime(i32 %n)
  %increment = zext i1 %prime to i32
  %new.count = add i32 %count, %increment
  store i32 %new.count, ptr %count.slot
  %next = add nsw i32 %n, 1
  store i32 %next, ptr %n.slot
  br label %test

done:
  ret i32 %count
}
