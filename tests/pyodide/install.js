// What the tests do with Pyodide, be it in Node, in a page or in a worker.

/** Installs the wheel as a user does. */
export async function install(pyodide, micropip, wheel) {
  await pyodide.loadPackage(micropip, { messageCallback() {} });
  await pyodide.pyimport("micropip").install(wheel);
}

/** Runs the Python tests of a folder. Gives how many there were, and the report unless all passed. */
export function runTests(pyodide, folder, pattern = "test_*.py") {
  return JSON.parse(pyodide.runPython(`
import io, json, unittest
report = io.StringIO()
result = unittest.TextTestRunner(report).run(unittest.TestLoader().discover(${JSON.stringify(folder)}, ${JSON.stringify(pattern)}))
json.dumps({"count": result.testsRun, "failures": "" if result.wasSuccessful() and not result.skipped else report.getvalue()})`));
}
