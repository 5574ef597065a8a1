// What the Python package needs from JavaScript inside Pyodide. `llathe/_core/script.py` evaluates the bundle of this.
export { Linker } from "./jit/linker.js";
export { Process } from "./jit/process.js";
export { Service } from "./service.js";
