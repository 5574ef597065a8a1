// Runs jit.py in Pyodide. Only `llvmlite.ir` is used, which is pure Python, so llvmlite for any platform will do.
//
//   cargo xtask wheel --only pyodide
//   pip install llvmlite --target packages
//   node examples/python-jit/run.mjs dist/llathe-*wasm32.whl packages
import { readFileSync } from "node:fs";
import path from "node:path";
import { loadPyodide } from "pyodide";

const [wheel, packages] = process.argv.slice(2);
const pyodide = await loadPyodide();
await pyodide.loadPackage(path.resolve(wheel), { messageCallback() {} });
pyodide.mountNodeFS("/packages", packages);
pyodide.pyimport("sys").path.append("/packages");
pyodide.runPython(readFileSync(new URL("jit.py", import.meta.url), "utf8"));
