; A command that clang has linked gets its arguments, environment and folders, and gives its exit code.
; RUN: clang --target=wasm32-wasi main.c -o app.wasm
; RUN: llathe run --dir . --env WHO=you app.wasm main.c --dir
; EXIT: 3
; OUT: you --dir #
; RUN: llathe run app.wasm main.c
; EXIT: 9

; A reactor is initialized before an export is invoked.
; RUN: clang --target=wasm32-wasi -mexec-model=reactor reactor.c -o reactor.wasm
; RUN: llathe run --invoke add reactor.wasm 2
; OUT: 42
; RUN: llathe run reactor.wasm
; EXIT: 1
; CHECK: exports no function `_start` or `main`

; FILE: main.c
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  FILE *file = fopen(argv[1], "r");
  if (!file) return 9;
  printf("%s %s %c\n", getenv("WHO"), argv[2], fgetc(file));
  return argc;
}

; FILE: reactor.c
volatile int base;
__attribute__((constructor)) void prepare(void) { base = 40; }
__attribute__((export_name("add"))) int add(int x) { return base + x; }
