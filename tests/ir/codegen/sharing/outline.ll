; A sequence with a branch in it becomes a function, whatever its locals are called. It writes its result on one path only.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: wat out.wasm
; COUNT-1: i32.const 100003
; RUN: call out.wasm [e.f(1, 2), e.f(2, 5), e.g(1, 3), e.g(7, 2), e.h(3, 4), e.h(4, 3)]
; OUT: 43378,5,375865,8,751728,6

; At `optsize` so little is not worth a call, unless the function is cold.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: minsize => optsize
; RUN: wat out.wasm
; COUNT-3: i32.const 100003
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: minsize => optsize cold
; RUN: wat out.wasm
; COUNT-1: i32.const 100003

; A function can refuse.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: minsize => minsize "nooutline"
; RUN: wat out.wasm
; COUNT-3: i32.const 100003

@cell = global i32 0
@other = global i32 0

define void @touch() {
  ret void
}

define i32 @f(i32 %x, i32 %y) minsize {
entry:
  %odd = and i32 %x, 1
  %is.odd = icmp ne i32 %odd, 0
  br i1 %is.odd, label %mix, label %join
mix:
  %scaled = mul i32 %x, 100003
  %mixed = xor i32 %scaled, 77777
  store i32 %mixed, ptr @cell
  call void @touch()
  br label %join
join:
  %v = phi i32 [%y, %entry], [%mixed, %mix]
  store i32 %v, ptr @other
  call void @touch()
  ret i32 %v
}

define i32 @g(i32 %x, i32 %y) minsize {
entry:
  %odd = and i32 %y, 1
  %is.odd = icmp ne i32 %odd, 0
  br i1 %is.odd, label %mix, label %join
mix:
  %scaled = mul i32 %y, 100003
  %mixed = xor i32 %scaled, 77777
  store i32 %mixed, ptr @cell
  call void @touch()
  br label %join
join:
  %v = phi i32 [%x, %entry], [%mixed, %mix]
  store i32 %v, ptr @other
  call void @touch()
  %r = add i32 %v, 1
  ret i32 %r
}

define i32 @h(i32 %x, i32 %y) minsize {
entry:
  %odd = and i32 %x, 1
  %is.odd = icmp ne i32 %odd, 0
  br i1 %is.odd, label %mix, label %join
mix:
  %scaled = mul i32 %x, 100003
  %mixed = xor i32 %scaled, 77777
  store i32 %mixed, ptr @cell
  call void @touch()
  br label %join
join:
  %v = phi i32 [%y, %entry], [%mixed, %mix]
  store i32 %v, ptr @other
  call void @touch()
  %r = shl i32 %v, 1
  ret i32 %r
}
