// Run as `node exceptions.js ENCODING`, by whichever Node has that encoding. Prints what side modules that throw and
// jump do in Pyodide, whose own C++ library reads their tables.
import { compile } from "llathe";
import { program, tools } from "./support.js";

const pyodide = await tools("pyodide").loadPyodide();
const sources = ["exceptions.ll", "jumps.ll", "jump_through_try.ll"].map(program);
sources.push("define void @from_host(i32 %x) {\n  ret void\n}");
pyodide.FS.writeFile("/library.so", (await compile(sources, { output: "side-module", exceptions: process.argv[2] })).wasm);
pyodide.runPython(`
import ctypes
library = ctypes.CDLL("/library.so")
library.noted.restype = ctypes.c_char_p
print(*(f"{library.scenario(which)}:{library.noted().decode()}" for which in range(9)))
print(library.returned(-5), library.repeated(2000), library.nested(0, 5, 3), library.either(2))`);
