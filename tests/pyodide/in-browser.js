// Runs the Python tests of this folder, in a page or as a worker.
import { install, runTests } from "./install.js";
import { loadPyodide } from "./pyodide/pyodide.mjs";

export async function run({ micropip, wheel, files }) {
  const pyodide = await loadPyodide();
  await install(pyodide, ...[micropip, wheel].map((name) => new URL(name, import.meta.url).href));
  for (const [name, text] of files) {
    pyodide.FS.mkdirTree(name.slice(0, name.lastIndexOf("/")));
    pyodide.FS.writeFile(name, text);
  }
  return runTests(pyodide, "/tests/pyodide");
}

if (!globalThis.document) {
  self.onmessage = async ({ data }) => self.postMessage(await run(data).catch((error) => ({ failures: String(error) })));
}
