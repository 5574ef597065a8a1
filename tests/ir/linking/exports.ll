; Only what is exported or used stays.
; RUN: llathe compile %s -o all.wasm
; CHECK-NOT: {{.}}
; RUN: call-with all.wasm { from_host() {} } => Object.keys(e).sort()
; OUT: __heap_base,asks,fallback,memory
; RUN: wat all.wasm
; COUNT-1: (import
; CHECK: (import "env" "from_host"
; RUN: llathe compile %s --export inline --export count -o some.wasm
; CHECK-NOT: {{.}}
; RUN: call some.wasm Object.keys(e).sort() + ' ' + e.inline()
; OUT: __heap_base,count,inline,memory 8

declare i32 @from_host()

define i32 @asks() {
  %x = call i32 @from_host()
  ret i32 %x
}

define weak i32 @fallback() {
  ret i32 7
}

define linkonce_odr i32 @inline() {
  ret i32 8
}

define internal i32 @private() {
  ret i32 9
}

@count = global i32 0
