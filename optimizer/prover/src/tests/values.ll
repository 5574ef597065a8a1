; Poison, `undef`, `freeze`, undefined behaviour, vectors and floating point.

; A second use of what may be `undef` sees another value.
define i32 @twice(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @twice.right(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @twice.wrong(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @twice.right.frozen(i32 %x) {
  %f = freeze i32 %x
  %r = add i32 %f, %f
  ret i32 %r
}

; The old version may give both uses one value.
define i32 @once(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @once.right(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @once.wrong(i32 %x) {
  %r = shl nsw i32 %x, 1
  ret i32 %r
}

; `select` stops poison in the arm that it does not take.
define i1 @both(i1 %a, i1 %b) {
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}
define i1 @both.wrong(i1 %a, i1 %b) {
  %r = and i1 %a, %b
  ret i1 %r
}
define i1 @both.right(i1 %a, i1 %b) {
  %f = freeze i1 %b
  %r = and i1 %a, %f
  ret i1 %r
}
define i1 @both.wrong.branch(i1 %a, i1 %b) {
  br i1 %a, label %yes, label %no
yes:
  ret i1 %b
no:
  ret i1 false
}

; `freeze` moves before an operation only without its flags.
define i16 @frozen(i16 %x) {
  %a = add nsw i16 %x, 1
  %r = freeze i16 %a
  ret i16 %r
}
define i16 @frozen.right(i16 %x) {
  %f = freeze i16 %x
  %r = add i16 %f, 1
  ret i16 %r
}
define i16 @frozen.wrong(i16 %x) {
  %f = freeze i16 %x
  %r = add nsw i16 %f, 1
  ret i16 %r
}
define i16 @frozen.wrong.thawed(i16 %x) {
  %r = add i16 %x, 1
  ret i16 %r
}

; `undef` may become any value, but not poison.
define i8 @merged(i1 noundef %c, i8 noundef %x, i8 %y) {
  %s = select i1 %c, i8 %x, i8 undef
  %r = mul i8 %s, 3
  ret i8 %r
}
define i8 @merged.right(i1 noundef %c, i8 noundef %x, i8 %y) {
  %r = mul i8 %x, 3
  ret i8 %r
}
define i8 @merged.wrong(i1 noundef %c, i8 noundef %x, i8 %y) {
  %s = select i1 %c, i8 %x, i8 %y
  %r = mul i8 %s, 3
  ret i8 %r
}

; A division runs only where it did.
define i8 @guarded(i8 noundef %x, i8 noundef %y) {
  %c = icmp eq i8 %y, 0
  br i1 %c, label %zero, label %divide
zero:
  ret i8 0
divide:
  %q = udiv i8 %x, %y
  ret i8 %q
}
define i8 @guarded.wrong(i8 noundef %x, i8 noundef %y) {
  %c = icmp eq i8 %y, 0
  %q = udiv i8 %x, %y
  %r = select i1 %c, i8 0, i8 %q
  ret i8 %r
}
define i8 @guarded.right(i8 noundef %x, i8 noundef %y) {
  %c = icmp eq i8 %y, 0
  %d = select i1 %c, i8 1, i8 %y
  %q = udiv i8 %x, %d
  %r = select i1 %c, i8 0, i8 %q
  ret i8 %r
}

; Any width.
define i200 @wide(i200 noundef %x) {
  %n = xor i200 %x, -1
  %r = add i200 %n, 1
  ret i200 %r
}
define i200 @wide.right(i200 noundef %x) {
  %r = sub i200 0, %x
  ret i200 %r
}
define i200 @wide.wrong(i200 noundef %x) {
  %r = sub nsw i200 0, %x
  ret i200 %r
}

; Poison stays in its lane, until lanes are joined.
define i8 @lanes(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
define i8 @lanes.right(<2 x i8> %v) {
  %s = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %r = extractelement <2 x i8> %s, i32 1
  ret i8 %r
}
define i8 @lanes.wrong(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

; Only adding a negative zero changes nothing.
define float @zero(float noundef %x) {
  %c = fcmp ord float %x, 0.0
  %r = select i1 %c, float %x, float 1.0
  ret float %r
}
define float @zero.right(float noundef %x) {
  %c = fcmp oeq float %x, %x
  %r = select i1 %c, float %x, float 1.0
  ret float %r
}
define float @zero.wrong(float noundef %x) {
  %c = fcmp ord float %x, 0.0
  %a = fadd float %x, 0.0
  %r = select i1 %c, float %a, float 1.0
  ret float %r
}

; An operation without a circuit is still a function of its operands.
define double @sine(double noundef %x) {
  %r = call double @llvm.sin.f64(double %x)
  ret double %r
}
define double @sine.right(double noundef %x) {
  %a = fneg double %x
  %b = fneg double %a
  %r = call double @llvm.sin.f64(double %b)
  ret double %r
}
define double @sine.wrong(double noundef %x) {
  %r = call double @llvm.cos.f64(double %x)
  ret double %r
}

; Each execution picks a NaN of its own.
define i32 @payload(float noundef %x) {
  %sum = fadd float %x, 1.0
  %bits = bitcast float %sum to i32
  %r = xor i32 %bits, %bits
  ret i32 %r
}
define i32 @payload.wrong(float noundef %x) {
  %first = fadd float %x, 1.0
  %second = fadd float %x, 1.0
  %a = bitcast float %first to i32
  %b = bitcast float %second to i32
  %r = xor i32 %a, %b
  ret i32 %r
}

; Two may pick the same.
define float @repeated(float noundef %x) {
  %first = fmul fast float %x, %x
  %second = fmul fast float %x, %x
  %r = fadd fast float %first, %second
  ret float %r
}
define float @repeated.right(float noundef %x) {
  %square = fmul fast float %x, %x
  %r = fadd fast float %square, %square
  ret float %r
}

; The old version may take the new one's samples in any order.
define i16 @swapped(i16 %x) {
  %low = lshr i16 %x, 8
  %high = shl i16 %x, 8
  %r = or i16 %low, %high
  ret i16 %r
}
define i16 @swapped.right(i16 %x) {
  %r = call i16 @llvm.fshl.i16(i16 %x, i16 %x, i16 8)
  ret i16 %r
}

; An operation without a circuit is evaluated on constants.
define double @rounded() {
  %r = call double @llvm.round.f64(double 2.5)
  ret double %r
}
define double @rounded.right() {
  ret double 3.0
}
define double @rounded.wrong() {
  ret double 2.0
}

; Metadata that the prover does not follow is refused.
define float @accurate(float noundef %x) {
  %r = fdiv float 1.0, %x
  ret float %r
}
define float @accurate.open(float noundef %x) {
  %r = fdiv float 1.0, %x, !fpmath !{float 2.5}
  ret float %r
}

; A reduction of one lane has its flags too.
define float @single(<1 x float> %v) {
  %r = call float @llvm.vector.reduce.fmax.v1f32(<1 x float> %v)
  ret float %r
}
define float @single.wrong(<1 x float> %v) {
  %r = call nnan float @llvm.vector.reduce.fmax.v1f32(<1 x float> %v)
  ret float %r
}
