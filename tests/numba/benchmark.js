import { call } from "./pyodide.js";

console.table(await call("benchmark", "run"));
