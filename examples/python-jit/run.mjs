// Runs jit.py in Pyodide. Only `llvmlite.ir` is used, which is pure Python, so llvmlite for any platform will do.
//
//   npm install llathe pyodide
//   pip install llvmlite --target packages
//   node run.mjs packages
import { readFileSync } from "node:fs";
import * as llathe from "llathe";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/packages", process.argv[2]);
pyodide.pyimport("sys").path.append("/packages");
pyodide.registerJsModule("llathe", { ...llathe });
pyodide.runPython(readFileSync(new URL("jit.py", import.meta.url), "utf8"));
await pyodide.runPythonAsync("await main()");
