; Attributes name imports and exports. What nothing calls is not imported.
; RUN: llathe compile -O0 %s -o out.wasm
; RUN: node host.cjs
; OUT: print 3
; OUT: host.print

declare void @log(i32) "wasm-import-module"="host" "wasm-import-name"="print"
declare void @unused()

define internal void @inner() "wasm-export-name"="outer" {
  call void @log(i32 3)
  ret void
}

; FILE: host.cjs
const wasm = new WebAssembly.Module(require("fs").readFileSync("out.wasm"));
new WebAssembly.Instance(wasm, { host: { print: (number) => console.log(`print ${number}`) } }).exports.outer();
console.log(WebAssembly.Module.imports(wasm).map(({ module, name }) => `${module}.${name}`).join());
