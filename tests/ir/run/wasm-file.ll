; Every word after a module goes to its `main`, whatever the file is called.
; RUN: llathe compile %s -o app.wasm
; RUN: llathe run app.wasm -O2 --help
; EXIT: 3
; OUT: -O2
; RUN: llathe compile %s -o app
; RUN: llathe run --env A=b.wasm app -- -- x y
; EXIT: 4
; OUT: --

; An invoked export runs after the constructors.
; RUN: llathe run --invoke scale app.wasm -3 0.5
; OUT: -10.5
; RUN: llathe run --invoke scale app.wasm 1
; EXIT: 2
; CHECK: `scale` takes (i64, f64), but the number of arguments is 1
; RUN: llathe run --invoke scale app.wasm 1.5 1
; EXIT: 2
; CHECK: `1.5` is not a value of the type `i64`
; RUN: llathe run --invoke absent app.wasm
; EXIT: 1
; CHECK: exports no function `absent`
; RUN: llathe run --invoke trap app.wasm
; EXIT: 134
; CHECK: trapped

; RUN: llathe run -O1 app.wasm
; EXIT: 2
; CHECK: '-O' cannot be used with a WebAssembly file
; RUN: llathe run -print-after-all app.wasm
; EXIT: 2
; CHECK: '--print-after-all' cannot be used with a WebAssembly file
; RUN: llathe run --interpret app.wasm
; EXIT: 2
; CHECK: `--interpret` cannot be used with a WebAssembly file

; RUN: llathe compile -c %s -o app.o
; RUN: llathe run app.o
; EXIT: 1
; CHECK: this is an object, not a linked module
; RUN: llathe compile %s -o unknown.wasm
; EDIT: @puts => @put_text
; RUN: llathe run unknown.wasm
; EXIT: 1
; CHECK: cannot provide the function `env.put_text`
; RUN: llathe compile %s --mattr=+atomics,+bulk-memory -c -o threads.o
; RUN: wasm-ld --no-entry --export=main --allow-undefined --shared-memory threads.o -o threads.wasm
; RUN: llathe run threads.wasm
; EXIT: 1
; CHECK: the module uses threads
@factor = global double 0.0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @prepare, ptr null }]

declare i32 @puts(ptr)

define internal void @prepare() {
  store volatile double 7.0, ptr @factor
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
  %at = getelementptr ptr, ptr %argv, i32 1
  %word = load ptr, ptr %at
  call i32 @puts(ptr %word)
  ret i32 %argc
}

define double @scale(i64 %count, double %size) {
  %factor = load double, ptr @factor
  %times = sitofp i64 %count to double
  %product = fmul double %times, %size
  %scaled = fmul double %product, %factor
  ret double %scaled
}

define void @trap() {
  call void @llvm.trap()
  ret void
}
