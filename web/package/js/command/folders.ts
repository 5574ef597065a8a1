// The files of a program, as `Files` in `src/library.rs` asks for them.
import fs from "node:fs";
import path from "node:path";

/** WASI's numbers for the errors that files give. Any other counts as `EIO`. */
const ERRORS: Record<string, number> = {
  EACCES: 2, EAGAIN: 6, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EISDIR: 31, ELOOP: 32, EMFILE: 33,
  EMLINK: 34, ENAMETOOLONG: 37, ENFILE: 41, ENOENT: 44, ENOSPC: 51, ENOTDIR: 54, ENOTEMPTY: 55, ENXIO: 60, EPERM: 63, EPIPE: 64,
  EROFS: 69, ESPIPE: 70, ETXTBSY: 74, EXDEV: 75, ENOTCAPABLE: 76,
};
const EIO = 29;

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = fs.constants;
const FLAGS: Record<string, number> = { a: O_APPEND, t: O_TRUNC, c: O_CREAT, x: O_EXCL };

/** The result of the work, or zero, or minus the number of its error. */
function attempt(work: () => unknown): number {
  try {
    return Number(work() ?? 0);
  } catch (error) {
    return -(ERRORS[(error as NodeJS.ErrnoException).code ?? ""] ?? EIO);
  }
}

function fail(code: string): never {
  throw Object.assign(new Error(code), { code });
}

export class Files {
  readonly #granted: string[];
  /** Node cannot move a descriptor, so the position is kept here. A pipe has none. */
  readonly #open = new Map<number, { position: number | null; appends: boolean }>();

  constructor(folders: string[]) {
    this.#granted = folders.map((folder) => path.join(fs.realpathSync.native(folder), path.sep));
  }

  /** Checks that a path really leads into a granted folder. Its last part may be a link that is not followed. */
  #permit(file: string, followsLink: boolean): string {
    const check = (real: string) => this.#granted.some((folder) => path.join(real, path.sep).startsWith(folder)) || fail("ENOTCAPABLE");
    if (followsLink && fs.existsSync(file)) {
      check(fs.realpathSync.native(file));
      return file;
    }
    let folder = path.dirname(file);
    while (!fs.existsSync(folder) && path.dirname(folder) !== folder) folder = path.dirname(folder);
    check(fs.realpathSync.native(folder));
    if (followsLink && fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
      // Opening a link that leads nowhere makes its target. This throws for a circle of links.
      fs.statSync(file, { throwIfNoEntry: false });
      const target = fs.readlinkSync(file);
      this.#permit(path.isAbsolute(target) ? target : `${folder}${path.sep}${target}`, true);
    }
    return file;
  }

  #state(descriptor: number) {
    return this.#open.get(descriptor) ?? fail("EBADF");
  }

  /** `flags` has the first letters of read, write, append, truncate and create, and `x` for exclusive. */
  open(file: string, flags: string): number {
    const access = flags.startsWith("rw") ? O_RDWR : flags.startsWith("w") ? O_WRONLY : O_RDONLY;
    return attempt(() => {
      const descriptor = fs.openSync(this.#permit(file, true), [...flags].reduce((bits, letter) => bits | (FLAGS[letter] ?? 0), access));
      const stats = fs.fstatSync(descriptor);
      this.#open.set(descriptor, { position: stats.isFile() || stats.isDirectory() ? 0 : null, appends: flags.includes("a") });
      return descriptor;
    });
  }

  read(descriptor: number, bytes: Uint8Array): number {
    return attempt(() => {
      const state = this.#state(descriptor);
      const length = fs.readSync(descriptor, bytes, 0, bytes.length, state.position);
      if (state.position !== null) state.position += length;
      return length;
    });
  }

  write(descriptor: number, bytes: Uint8Array): number {
    return attempt(() => {
      const state = this.#state(descriptor);
      for (let done = 0, length; done < bytes.length; done += length) {
        length = fs.writeSync(descriptor, bytes, done, bytes.length - done, state.appends ? null : state.position);
        if (state.position !== null) state.position = state.appends ? fs.fstatSync(descriptor).size : state.position + length;
      }
    });
  }

  seek(descriptor: number, offset: number, origin: number): number {
    return attempt(() => {
      const state = this.#state(descriptor);
      const current = state.position ?? fail("ESPIPE");
      const position = offset + (origin === 2 ? fs.fstatSync(descriptor).size : origin === 1 ? current : 0);
      if (position < 0 || !Number.isSafeInteger(position)) fail("EINVAL");
      return (state.position = position);
    });
  }

  close(descriptor: number): void {
    this.#open.delete(descriptor);
    attempt(() => fs.closeSync(descriptor));
  }

  remove(file: string): number {
    return attempt(() => (fs.lstatSync(this.#permit(file, false)).isDirectory() ? fs.rmdirSync(file) : fs.unlinkSync(file)));
  }

  rename(from: string, to: string): number {
    return attempt(() => fs.renameSync(this.#permit(from, false), this.#permit(to, false)));
  }
}
