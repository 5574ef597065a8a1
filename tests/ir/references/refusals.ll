; What WebAssembly cannot do with a reference, a global or a table is refused by name.
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => store ptr addrspace(10) %r, ptr %p
; EXIT: 1
; CHECK: memory cannot hold a reference
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => %bits = ptrtoint ptr addrspace(10) %r to i32
; EXIT: 1
; CHECK: `ptrtoint` cannot be compiled for a reference
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => %same = icmp eq ptr addrspace(10) %r, %s
; EXIT: 1
; CHECK: can only be compared with null
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => call addrspace(10) void %r()
; EXIT: 1
; CHECK: an `externref` cannot be called
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => store ptr %slot, ptr %p
; EXIT: 1
; CHECK: has to be a WebAssembly local
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => store ptr addrspace(1) @global, ptr %p
; EXIT: 1
; CHECK: @global is a WebAssembly global or table, and has no address
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => store i8 1, ptr addrspace(1) @global
; EXIT: 1
; CHECK: @global is a WebAssembly global or table, and cannot be written like this
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: ; here => %size = call i32 @llvm.wasm.table.size(ptr addrspace(1) @global)
; EXIT: 1
; CHECK: llvm.wasm.table.size cannot be compiled to WebAssembly with these types
; RUN: llathe compile -O0 %s -o out.wasm
; EDIT: global i32 0 => global ptr @f
; EXIT: 1
; CHECK: @global can only start as a number
@global = addrspace(1) global i32 0

define void @f(ptr addrspace(10) %r, ptr addrspace(10) %s, ptr %p) {
  %slot = alloca ptr addrspace(10)
  ; here
  ret void
}

declare i32 @llvm.wasm.table.size(ptr addrspace(1))
