// What the tests do with Pyodide, be it in Node, in a page or in a worker.

/** Installs the wheel as a user does. */
export async function install(pyodide, micropip, wheel) {
  await pyodide.loadPackage(micropip, { messageCallback() {} });
  await pyodide.pyimport("micropip").install(wheel);
}

/** Runs the Python tests of a folder, but for one file. Gives how many there were, and the report unless all passed. */
export function runTests(pyodide, folder, leftOut = "") {
  return JSON.parse(pyodide.runPython(`
import io, json, pathlib, sys, unittest
sys.path.insert(0, "${folder}")
names = sorted(file.stem for file in pathlib.Path("${folder}").glob("test_*.py") if file.name != "${leftOut}")
report = io.StringIO()
result = unittest.TextTestRunner(report).run(unittest.TestLoader().loadTestsFromNames(names))
json.dumps({"count": result.testsRun, "failures": "" if result.wasSuccessful() and not result.skipped else report.getvalue()})`));
}
