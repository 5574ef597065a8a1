; RUN: llathe compile %s -o out.wasm
; RUN: call out.wasm new Uint8Array(WebAssembly.Module.customSections(module, "notes")[0])
; OUT: 104,105,0
@note = constant [3 x i8] c"hi\00", section ".custom_section.notes"
