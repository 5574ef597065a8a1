"""Runs a WASI program in Wasmtime. The last line on standard error is the seconds that it took, without compiling."""

import sys
import time

import wasmtime

engine = wasmtime.Engine()
store, linker, wasi = wasmtime.Store(engine), wasmtime.Linker(engine), wasmtime.WasiConfig()
wasi.inherit_stdout()
store.set_wasi(wasi)
linker.define_wasi()
main = linker.instantiate(store, wasmtime.Module.from_file(engine, sys.argv[1])).exports(store)["_start"]
start = time.perf_counter()
main(store)
print(time.perf_counter() - start, file=sys.stderr)
