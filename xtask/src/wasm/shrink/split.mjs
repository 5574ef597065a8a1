// Moves an export, with the functions that only it calls, to a module of its own.
import binaryen from "binaryen";
import { functionsOf } from "./functions.mjs";

/** Under this name the extension imports the exports of the main module. */
const MAIN = "main";

const each = (count, get) => Array.from({ length: count }, (_, index) => get(index));
const removeUnused = (module) => module.runPasses(["remove-unused-module-elements"]);

/**
 * Gives the main module and the extension. Whatever is in a table stays in the first, so that one needs nothing of the
 * second. The extension still has a copy of the data, which Binaryen has no call to remove.
 */
export function split(wasm, exportName) {
  const [main, extension] = [binaryen.readBinary(wasm), binaryen.readBinary(wasm)];
  let shared = 0;
  const exported = (add, name) => {
    const as = String(shared++);
    add.call(main, name, as);
    return as;
  };
  // Of a table that is not exported, Binaryen empties the functions whose type the module never calls.
  for (const { name } of each(extension.getNumTables(), (index) => binaryen.getTableInfo(extension.getTableByIndex(index)))) {
    extension.addTableImport(name, MAIN, exported(main.addTableExport, name));
  }
  main.removeExport(exportName);
  removeUnused(main);

  const exports = each(extension.getNumExports(), (index) => binaryen.getExportInfo(extension.getExportByIndex(index)));
  for (const { name } of exports) if (name !== exportName) extension.removeExport(name);
  const segments = each(extension.getNumElementSegments(), (index) => binaryen.getElementSegmentInfo(extension.getElementSegmentByIndex(index)));
  for (const { name } of segments) extension.removeElementSegment(name);

  const staying = new Set(functionsOf(main).filter((it) => !it.module).map(({ name }) => name));
  const borrow = ({ name, params, results }, as) => {
    extension.removeFunction(name);
    extension.addFunctionImport(name, MAIN, as, params, results);
  };
  for (const info of functionsOf(extension)) if (staying.has(info.name)) borrow(info, "");
  removeUnused(extension);

  for (const info of functionsOf(extension)) if (info.module === MAIN) borrow(info, exported(main.addFunctionExport, info.name));
  for (const { name, type, mutable } of each(extension.getNumGlobals(), (index) => binaryen.getGlobalInfo(extension.getGlobalByIndex(index)))) {
    extension.addGlobalImport(name, MAIN, exported(main.addGlobalExport, name), type, mutable);
  }
  const memory = exports.find(({ kind }) => kind === binaryen.ExternalMemory);
  extension.addMemoryImport(memory.value, MAIN, memory.name);
  return [main, extension];
}
