// Writes the files of a command: all of them or none, and never half of one. It follows the native binary's `files.rs`.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";

/** These may lead to a file, but stand for a descriptor that someone else holds open. */
const DESCRIPTOR_PATH = /^\/(dev\/(stdin|stdout|stderr|fd)|proc)(\/|$)/;
const MAX_LINKS = 40;
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** `bytes` holds the files one after the other. An error has the `index` of its file. */
export function writeFiles(names: string[], sizes: Uint32Array, bytes: Uint8Array): void {
  let end = 0;
  const files = names.map((name, index) => {
    const content = bytes.subarray(end, (end += sizes[index] ?? 0));
    return { name, index, content, place: regularFile(name) };
  });
  const temporaries: string[] = [];
  const beside = (file: string) => {
    const name = nameBeside(file);
    temporaries.push(name);
    return name;
  };
  const undos: (() => void)[] = [];
  let index = 0;
  try {
    // A device or pipe is never replaced. It comes first, as it may wait for long and cannot be restored.
    for (const file of files) {
      index = file.index;
      if (file.place === undefined) writeDevice(file.name, file.content);
    }
    holdSignals();
    const staged = files.flatMap(({ place, ...file }) => {
      index = file.index;
      return place === undefined ? [] : [{ ...file, place, temporary: stage(place, file.content, beside(place)) }];
    });
    for (const { place, content, temporary, ...file } of staged) {
      index = file.index;
      if (temporary === undefined) {
        const old = fs.statSync(place).size > 0 ? fs.readFileSync(place) : new Uint8Array();
        undos.push(() => overwrite(place, old));
        overwrite(place, content);
      } else {
        const undo = index === staged.at(-1)?.index ? undefined : keep(place, beside(place));
        fs.renameSync(temporary, place);
        if (undo) undos.push(undo);
      }
    }
  } catch (error) {
    undos.forEach((undo) => attempt(undo));
    throw Object.assign(error as Error, { index });
  } finally {
    temporaries.forEach((name) => attempt(() => fs.unlinkSync(name)));
  }
}

/** Replaces one regular file. It holds no signals, as the command goes on and would not hear them until its end. */
export function saveFile(name: string, bytes: Uint8Array): void {
  const place = regularFile(name);
  if (place === undefined) throw new Error("it is not a regular file");
  const temporary = nameBeside(place);
  try {
    if (stage(place, bytes, temporary) === undefined) overwrite(place, bytes);
    else fs.renameSync(temporary, place);
  } finally {
    attempt(() => fs.unlinkSync(temporary));
  }
}

function nameBeside(file: string): string {
  return `${path.dirname(file)}${path.sep}.llathe${randomUUID()}`;
}

/** What all the names of one regular file have in common, even if it is yet to be made. */
export function identify(file: string): string | undefined {
  const found = attempt(() => fs.statSync(file, { bigint: true }));
  if (found) return found.isFile() ? `${found.dev}:${found.ino}` : undefined;
  const place = regularFile(file);
  return place && attempt(() => path.join(fs.realpathSync.native(path.dirname(place)), path.basename(place)));
}

/** Where the links from `file` end, if that is a regular file or nothing yet. The links stay when it is replaced. */
function regularFile(file: string): string | undefined {
  for (let links = 0; links < MAX_LINKS && !DESCRIPTOR_PATH.test(file); links++) {
    const found = attempt(() => fs.lstatSync(file));
    if (!found?.isSymbolicLink()) return !found || found.isFile() ? file : undefined;
    // `path.join` would drop a `..` together with the link before it.
    const target = fs.readlinkSync(file);
    file = path.isAbsolute(target) ? target : `${path.dirname(file)}${path.sep}${target}`;
  }
  return undefined;
}

function writeDevice(file: string, bytes: Uint8Array): void {
  try {
    fs.writeFileSync(file, bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

/** A listener runs only when the command has returned to the event loop, and then lets its signal act. */
function holdSignals(): void {
  for (const signal of STOP_SIGNALS) process.once(signal, () => process.kill(process.pid, signal));
  // Listeners alone do not keep the loop going for another turn.
  setImmediate(() => setImmediate(() => undefined));
}

/** Writes `temporary`, to be renamed to `file`. Gives nothing if `file` has to be written in place. */
function stage(file: string, bytes: Uint8Array, temporary: string): string | undefined {
  const old = attempt(() => fs.statSync(file));
  // Whoever made an empty file may hold it open to read the result.
  if (old?.size === 0) return undefined;
  try {
    fs.writeFileSync(temporary, "", { flag: "wx" });
  } catch (error) {
    // A file may be writable although its folder is not.
    if (old) return undefined;
    throw error;
  }
  fs.writeFileSync(temporary, bytes);
  if (old) fs.chmodSync(temporary, old.mode);
  return temporary;
}

/** The file is cut only afterwards, so that the room for its old bytes is still there after a failure. */
function overwrite(file: string, bytes: Uint8Array): void {
  const descriptor = fs.openSync(file, fs.constants.O_WRONLY);
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.ftruncateSync(descriptor, bytes.length);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Keeps what is at `file` under the name `kept`, and gives the function that puts it back. */
function keep(file: string, kept: string): () => void {
  if (!fs.existsSync(file)) return () => fs.unlinkSync(file);
  try {
    fs.linkSync(file, kept);
  } catch {
    fs.copyFileSync(file, kept);
  }
  return () => fs.renameSync(kept, file);
}
