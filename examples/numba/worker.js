// Python runs here, so that the page stays responsive.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const report = (progress) => postMessage({ progress });
const address = (file) => new URL(file, import.meta.url).href;
const read = async (file) => (await fetch(address(file))).text();

async function start() {
  report("Loading Pyodide…");
  const pyodide = await loadPyodide();
  const { micropip, packages } = JSON.parse(await read("wheels.json"));

  report("Installing NumPy, Numba and llathe…");
  await pyodide.loadPackage(address(micropip));
  await pyodide.pyimport("micropip").install(pyodide.toPy(packages.map(address)));

  report("Importing Numba…");
  pyodide.runPython(await read("compare.py"));
  return pyodide.globals.get("compare");
}

const started = start();

onmessage = async ({ data: { source, width, height } }) => {
  try {
    const compare = await started;
    const result = compare(source, width, height, report);
    postMessage({ result: result.toJs({ dict_converter: Object.fromEntries }) });
    result.destroy();
  } catch (error) {
    postMessage({ error: error.message });
  }
};
