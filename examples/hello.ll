; Greets through a function that puts.ll defines. llathe links the two files itself.
;
;   llathe compile examples/hello.ll examples/puts.ll --export main -o hello.wasm
;   node examples/run.mjs hello.wasm main

@greeting = private constant [20 x i8] c"Hello, WebAssembly!\00"

declare void @puts(ptr)

define void @main() {
  call void @puts(ptr @greeting)
  ret void
}
