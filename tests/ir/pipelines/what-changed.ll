; A later run of a pass looks only at what has changed. That includes a call whose callee has gained attributes.
; RUN: llathe opt -passes='function(instcombine,simplifycfg),function-attrs,function(instcombine,simplifycfg)' %s
; CHECK-LABEL: @calls_idle
; CHECK-NEXT: ret void
; CHECK-LABEL: @calls_endless
; CHECK-NEXT: call void @endless
; CHECK-NEXT: unreachable

; A callee that writes gains no such attribute.
; RERUN: ret i32 7 => store volatile i32 1, ptr @cell ret i32 7
; CHECK-LABEL: @calls_idle
; CHECK-NEXT: call i32 @idle

; It also includes the part of an inlined copy that an argument reaches, and what only a dead block used.
; RUN: llathe opt -passes='function(instcombine),cgscc(inline,function(instcombine))' %s
; CHECK-LABEL: @calls_mixer
; CHECK-NOT: mul
; CHECK: add i32 %x, 8
; CHECK-NOT: mul
; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm e.calls_mixer(1)
; OUT: 9

@cell = global i32 0

define i32 @idle() noinline {
  ret i32 7
}

define void @endless() noinline {
  br label %again
again:
  br label %again
}

define void @calls_idle() {
  %unused = call i32 @idle()
  ret void
}

define i32 @calls_endless() {
  call void @endless()
  ret i32 1
}

define i32 @mixer(i32 %x, i32 %which) {
  %loaded = load i32, ptr @cell
  %square = mul i32 %loaded, %loaded
  switch i32 %which, label %plain [i32 1, label %first  i32 2, label %second]
first:
  ret i32 %square
second:
  %cube = sdiv i32 %square, %x
  ret i32 %cube
plain:
  %sum = add i32 %x, 5
  ret i32 %sum
}

define i32 @calls_mixer(i32 %x) {
  %more = add i32 %x, 3
  %result = call i32 @mixer(i32 %more, i32 0)
  ret i32 %result
}
