// Places in the program's source, and how they are related.

export interface Location {
  /** With the folder of the compilation, which tells two files of one name apart. */
  path: string;
  /** From 1. Code of line 0 has only its callers' lines. */
  line: number;
  /** The call that the code was inlined through. */
  caller?: Location;
  /** Whether it is a debug record's, and so of no code. */
  isRecord?: boolean;
}

/** The location of each line or row of a pane. */
export type Table = (Location | undefined)[];

/** A row is of the chosen line itself, or tied to that by an inlined call. */
export type Relation = "own" | "inlined";

export interface SourceFile {
  path: string;
  /** As the compiler was given it, and as remarks have it. */
  name: string;
  /** A module may embed megabytes of headers, so each is decoded only to be shown. */
  text?: () => string;
}

/** How many inlined calls are followed. Text that is being edited can have a cycle of them. */
const DEEPEST = 128;

/** A location and its callers, from the innermost out. */
export function frames(location: Location | undefined): Location[] {
  const all = [];
  for (let at = location, depth = 0; at && depth <= DEEPEST; at = at.caller, depth++) {
    if (at.line > 0) all.push(at);
  }
  return all;
}

export function relate(location: Location | undefined, { path, line }: Location): Relation | undefined {
  for (let at = location, depth = 0; at && depth <= DEEPEST; at = at.caller, depth++) {
    if (at.line === line && at.path === path) return depth === 0 ? "own" : "inlined";
  }
  return undefined;
}

/** One spelling for a file, as clang may write both `a.h` and `./a.h`. */
export function normalize(path: string): string {
  return path.split("/").filter((part, index) => part !== "." && (part || index === 0)).join("/");
}

export function baseName(path: string): string {
  return path.split(/[/\\]/).pop() ?? "";
}

export function nameOf({ path, line }: Location): string {
  return `${baseName(path)}:${line}`;
}
