// The system calls on files that Emscripten's C library makes. The numbers and offsets are those of its headers.
import { type Entry, failure, type Files, type OpenFile, type Status } from "./files";
import { type Memory, withZero } from "./memory";

// prettier-ignore
const errorNumbers: Record<string, number | undefined> = {
  EACCES: 2, EAGAIN: 6, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENODEV: 43, ENOENT: 44, ENOSPC: 51, ENOSYS: 52, ENOTDIR: 54, ENOTEMPTY: 55,
  ENOTTY: 59, ENXIO: 60, EPERM: 63, EPIPE: 64, ERANGE: 68, EROFS: 69, ESPIPE: 70, EXDEV: 75,
};
const inputOutputError = 29;

const flag = { access: 3, create: 64, exclusive: 128, truncate: 512, append: 1024, folder: 65536 };
const atFlag = { noFollow: 256, removeFolder: 512 };
const kindMask = 0o170000;
const kindOf = { folder: 0o040000, device: 0o020000, pipe: 0o010000 };
const entryKinds = { file: 8, folder: 4, other: 0 };
const entryBytes = 280;
const characterDevice = 2;

export interface Process {
  files: Files;
  folder: string;
  terminals: readonly number[];
  output(descriptor: number, bytes: Uint8Array): void;
}

type Open = OpenFile & { unlisted?: Entry[] };

function refuse(code: string): never {
  throw failure(code);
}

/** Gives the call's result, or else its error's number with that sign. */
function call<Given extends unknown[]>(sign: number, work: (...given: Given) => unknown) {
  return (...given: Given): number => {
    try {
      const result = work(...given);
      return typeof result === "number" ? result : 0;
    } catch (error) {
      const code = (error as { code?: unknown }).code;
      if (typeof code !== "string") throw error;
      return sign * (errorNumbers[code] ?? inputOutputError);
    }
  };
}

function writeStatus(struct: DataView, { mode, size, mtimeMs, dev, ino }: Status): void {
  const blockSize = 4096;
  new Uint8Array(struct.buffer, struct.byteOffset, 96).fill(0);
  struct.setUint32(0, dev, true);
  struct.setUint32(4, mode, true);
  struct.setUint32(8, 1, true);
  struct.setBigInt64(24, BigInt(size), true);
  struct.setUint32(32, blockSize, true);
  struct.setBigUint64(88, BigInt(ino), true);
  for (const time of [40, 56, 72]) {
    struct.setBigInt64(time, BigInt(Math.floor(mtimeMs / 1000)), true);
    struct.setUint32(time + 8, (mtimeMs % 1000) * 1e6, true);
  }
}

export class FileCalls {
  private readonly open = new Map<number, Open>();

  constructor(
    private readonly memory: Memory,
    private readonly process: Process,
  ) {
    for (const descriptor of [0, 1, 2]) this.open.set(descriptor, this.stream(descriptor));
  }

  /** For when the program has ended. */
  closeAll(): void {
    for (const file of this.open.values()) file.close();
    this.open.clear();
  }

  /** The library passes no folder's descriptor but that of the current one, so each is ignored. */
  linux(): WebAssembly.ModuleImports {
    const { memory } = this;
    const { files, folder } = this.process;
    const linux = <Given extends number[]>(work: (...given: Given) => unknown) => call(-1, work);
    const path = (address: number) => {
      const text = memory.text(address) || refuse("ENOENT");
      return text.startsWith("/") ? text : `${folder}/${text}`;
    };
    const status = (name: number, into: number, followsLinks: boolean) => {
      writeStatus(memory.struct(into), files.status(path(name), followsLinks));
    };

    return {
      __syscall_openat: linux((_at: number, name: number, flags: number, rest: number) =>
        this.add(this.opened(path(name), flags, rest ? memory.word(rest) : 0)),
      ),
      __syscall_stat64: linux((name: number, into: number) => {
        status(name, into, true);
      }),
      __syscall_lstat64: linux((name: number, into: number) => {
        status(name, into, false);
      }),
      __syscall_newfstatat: linux((_at: number, name: number, into: number, flags: number) => {
        status(name, into, !(flags & atFlag.noFollow));
      }),
      __syscall_fstat64: linux((descriptor: number, into: number) => {
        writeStatus(memory.struct(into), this.get(descriptor).status());
      }),
      __syscall_faccessat: linux((_at: number, name: number, mode: number) => {
        files.access(path(name), mode);
      }),
      __syscall_getdents64: linux((descriptor: number, into: number, size: number) =>
        this.list(this.get(descriptor), into, size),
      ),
      __syscall_readlinkat: linux((_at: number, name: number, into: number, size: number) => {
        const target = new TextEncoder().encode(files.readLink(path(name))).subarray(0, size);
        memory.put(into, target);
        return target.length;
      }),
      __syscall_getcwd: linux((into: number, size: number) => {
        const bytes = withZero(folder);
        memory.put(into, bytes.length <= size ? bytes : refuse("ERANGE"));
        return bytes.length;
      }),
      __syscall_mkdirat: linux((_at: number, name: number, mode: number) => {
        files.makeFolder(path(name), mode);
      }),
      __syscall_unlinkat: linux((_at: number, name: number, flags: number) => {
        files.remove(path(name), (flags & atFlag.removeFolder) !== 0);
      }),
      __syscall_rmdir: linux((name: number) => {
        files.remove(path(name), true);
      }),
      __syscall_renameat: linux((_at: number, from: number, _toAt: number, to: number) => {
        files.rename(path(from), path(to));
      }),
      __syscall_chmod: linux((name: number, mode: number) => {
        files.setMode(path(name), mode);
      }),
      // It is asked only to close a file when another program starts, and none does.
      __syscall_fcntl64: () => 0,
      __syscall_ioctl: linux(() => refuse("ENOTTY")),
      __syscall_statfs64: linux(() => refuse("ENOSYS")),
      // LLVM then reads the file.
      _mmap_js: linux(() => refuse("ENODEV")),
      _munmap_js: linux(() => refuse("EINVAL")),
    };
  }

  wasi(): WebAssembly.ModuleImports {
    const { memory } = this;
    return {
      fd_read: call(1, (descriptor: number, pieces: number, count: number, moved: number) => {
        memory.setWord(moved, this.move(descriptor, "read", pieces, count, null));
      }),
      fd_pread: call(1, (descriptor: number, pieces: number, count: number, position: bigint, moved: number) => {
        memory.setWord(moved, this.move(descriptor, "read", pieces, count, Number(position)));
      }),
      fd_write: call(1, (descriptor: number, pieces: number, count: number, moved: number) => {
        memory.setWord(moved, this.move(descriptor, "write", pieces, count, null));
      }),
      fd_seek: call(1, () => refuse("ESPIPE")),
      fd_close: call(1, (descriptor: number) => {
        const file = this.get(descriptor);
        this.open.delete(descriptor);
        file.close();
      }),
      fd_fdstat_get: call(1, (descriptor: number, into: number) => {
        memory.bytes(into, 24).fill(0);
        memory.struct(into).setUint8(0, this.process.terminals.includes(descriptor) ? characterDevice : 0);
      }),
    };
  }

  private stream(descriptor: number): Open {
    const mode = this.process.terminals.includes(descriptor) ? kindOf.device : kindOf.pipe;
    return {
      read: () => 0,
      write: (bytes) => {
        if (bytes.length > 0) this.process.output(descriptor, bytes.slice());
        return bytes.length;
      },
      status: () => ({ mode, size: 0, mtimeMs: 0, dev: 0, ino: descriptor }),
      close: () => undefined,
    };
  }

  private opened(path: string, flags: number, mode: number): Open {
    const { files } = this.process;
    if (flags & flag.folder) {
      const status = files.status(path, true);
      const unlisted = (status.mode & kindMask) === kindOf.folder ? files.list(path) : refuse("ENOTDIR");
      const isFolder = () => refuse("EISDIR");
      return { read: isFolder, write: isFolder, status: () => status, close: () => undefined, unlisted };
    }

    const has = (bit: number) => (flags & bit) !== 0;
    return files.open(path, {
      reads: (flags & flag.access) !== 1,
      writes: has(flag.access),
      creates: has(flag.create),
      mustBeNew: has(flag.exclusive),
      truncates: has(flag.truncate),
      appends: has(flag.append),
      mode,
    });
  }

  private add(file: Open): number {
    let descriptor = 3;
    while (this.open.has(descriptor)) descriptor++;
    this.open.set(descriptor, file);
    return descriptor;
  }

  private get(descriptor: number): Open {
    return this.open.get(descriptor) ?? refuse("EBADF");
  }

  private move(descriptor: number, way: "read" | "write", pieces: number, count: number, start: number | null): number {
    const file = this.get(descriptor);
    let total = 0;
    for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
      const bytes = this.memory.bytes(this.memory.word(piece), this.memory.word(piece + 4));
      const moved = file[way](bytes, start === null ? null : start + total);
      total += moved;
      if (moved < bytes.length) break;
    }
    return total;
  }

  private list({ unlisted = refuse("ENOTDIR") }: Open, into: number, size: number): number {
    const nameOffset = 19;
    const entries = unlisted.splice(0, Math.floor(size / entryBytes));
    for (const [index, { name, kind }] of entries.entries()) {
      const start = into + index * entryBytes;
      const struct = this.memory.struct(start);
      struct.setBigUint64(0, 1n, true);
      struct.setUint16(16, entryBytes, true);
      struct.setUint8(18, entryKinds[kind]);
      this.memory.put(start + nameOffset, withZero(name).subarray(0, entryBytes - nameOffset));
      struct.setUint8(entryBytes - 1, 0);
    }
    return entries.length * entryBytes;
  }
}
