// Reads debug information from the text of IR, in which each node has a line of its own. The text need not be valid.
import type { Text } from "@codemirror/state";
import { baseName, type Location, normalize, type SourceFile, type Table } from "./locations.js";
import { inSlices } from "./slices.js";

/** The nodes that lead to a file, or to a line of one. */
const DEFINITION = /^\s*(!\d+)\s*=\s*(?:distinct\s+)?!DI(Location|Subprogram|LexicalBlock|GlobalVariable|File|CompileUnit)/;
/** The second half skips the strings of other fields. */
const FIELD = /\b(line|scope|file|inlinedAt|var|filename|directory|source):\s*("[^"]*"|!?\d+)|"[^"]*"/g;
const ATTACHMENT = /!dbg\s+(!\d+|!DILocation\(.*)/;
const RECORD = /^\s*#dbg_.*,\s*(!\d+)\s*\)\s*$/;
/** The later lines of an `invoke`, a `callbr` and a `landingpad`. */
const CONTINUATION = /^\s*(to|cleanup|catch|filter)(\s|,|$)/;

type Node = Partial<Record<"line" | "scope" | "file" | "inlinedAt" | "var" | "filename" | "directory" | "source", string>>;

function fields(text: string): Node {
  const node: Node = {};
  for (const [, name, value] of text.matchAll(FIELD)) {
    if (name) node[name as keyof Node] = value;
  }
  return node;
}

const decoder = new TextDecoder();

/** Each escape is a byte, and a run of them is UTF-8. */
function unquote(quoted = ""): string {
  const decode = (run: string) => decoder.decode(Uint8Array.from(run.split("\\").slice(1), (digits) => parseInt(digits, 16)));
  return quoted.slice(1, -1).replace(/\\\\|(?:\\[\da-f]{2})+/gi, (run) => (run === "\\\\" ? "\\" : decode(run)));
}

/** The same path as a source map has. */
function pathOf({ filename, directory }: Node): string {
  const [name, folder] = [unquote(filename), unquote(directory)];
  return normalize(!folder || /^([/\\]|.:)/.test(name) ? name : `${folder}/${name}`);
}

/** The file of the first compile unit comes first, and the others by their names. */
export async function readFiles(doc: Text, signal: AbortSignal): Promise<SourceFile[]> {
  const [files, paths] = [new Map<string, SourceFile>(), new Map<string | undefined, string>()];
  let unit: Node | undefined;
  await inSlices(doc.iterLines(), signal, (line) => {
    const [, id, kind] = DEFINITION.exec(line) ?? [];
    if (kind === "CompileUnit") unit ??= fields(line);
    if (kind !== "File") return;
    const node = fields(line);
    const [path, { source = '""' }] = [pathOf(node), node];
    paths.set(id, path);
    if (!files.get(path)?.text) files.set(path, { path, name: unquote(node.filename), text: source === '""' ? undefined : () => unquote(source) });
  });
  // rustc puts the name of the codegen unit after that of the file.
  const main = paths.get(unit?.file)?.split("/@/")[0];
  return [...files.values()].sort((a, b) => Number(b.path === main) - Number(a.path === main) || (baseName(a.path) < baseName(b.path) ? -1 : 1));
}

/** The location of each line that has one. A `define` has its function's, and a global its variable's. */
export async function readLocations(doc: Text, signal: AbortSignal): Promise<Table> {
  const [nodes, paths] = [new Map<string | undefined, Node>(), new Map<string | undefined, string>()];
  const uses: { node: string; first: number; last: number; isRecord: boolean }[] = [];
  let [first, isInList] = [0, false];
  await inSlices(doc.iterLines(), signal, (line, index) => {
    if (/^\s*!/.test(line)) {
      const [, id, kind] = DEFINITION.exec(line) ?? [];
      if (kind === "File") paths.set(id, pathOf(fields(line)));
      else if (id) nodes.set(id, fields(line));
      return;
    }
    const code = line.replace(/"[^"]*"|;.*/g, "").trimEnd();
    // An instruction has its attachments on its last line, which for a `switch` closes the list of cases.
    if (!isInList && !CONTINUATION.test(code)) first = index;
    isInList = code.endsWith("[") || (isInList && /^\s*i\d+ [^\]]*$/.test(code));
    const node = (RECORD.exec(code) ?? ATTACHMENT.exec(code))?.[1];
    if (node?.startsWith("!DI")) nodes.set(node, fields(node));
    if (node) uses.push({ node, first, last: index, isRecord: /#dbg_|@llvm\.dbg\./.test(code) });
  });

  const locations = new Map<string | undefined, Location>();
  await inSlices(nodes, signal, ([id, expression]) => {
    const { file, scope, line = 0 } = nodes.get(expression.var) ?? expression;
    const path = paths.get(file ?? nodes.get(scope)?.file);
    locations.set(id, { path: path ?? "", line: path === undefined ? 0 : Number(line) });
  });
  await inSlices(locations, signal, ([id, location]) => (location.caller = locations.get(nodes.get(id)?.inlinedAt)));
  const table: Table = new Array(doc.lines);
  await inSlices(uses, signal, ({ node, first, last, isRecord }) => {
    const location = locations.get(node);
    table.fill(location && isRecord ? { ...location, isRecord } : location, first, last + 1);
  });
  return table;
}
