// The disk, under Node. The program knows only POSIX's paths, so on Windows `C:\a` is `/c:/a` to it.
import fs from "node:fs";
import type { Files, Opening } from "./files";

const isWindows = process.platform === "win32";

/** Of a path, or of an argument that ends in one. */
export function posixPath(text: string): string {
  if (!isWindows) return text;
  const withDrive = (_: string, before: string, drive: string) => `${before}/${drive.toLowerCase()}:/`;
  return text.replaceAll("\\", "/").replace(/(^|=|^-I)([a-z]):\//i, withDrive);
}

const hostPath = (path: string) => (isWindows ? path.replace(/^\/([a-z]:)\/?/i, "$1/") : path);

function flagsOf(how: Opening): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = fs.constants;
  const access = !how.writes ? O_RDONLY : how.reads ? O_RDWR : O_WRONLY;
  const creation = (how.creates ? O_CREAT : 0) | (how.mustBeNew ? O_EXCL : 0);
  return access | creation | (how.truncates ? O_TRUNC : 0) | (how.appends ? O_APPEND : 0);
}

export const diskFiles: Files = {
  status: (path, followsLinks) => (followsLinks ? fs.statSync(hostPath(path)) : fs.lstatSync(hostPath(path))),
  access: (path, mode) => {
    fs.accessSync(hostPath(path), mode);
  },
  open: (path, how) => {
    const descriptor = fs.openSync(hostPath(path), flagsOf(how), how.mode);
    return {
      read: (into, position) => fs.readSync(descriptor, into, 0, into.length, position),
      write: (bytes, position) => fs.writeSync(descriptor, bytes, 0, bytes.length, position),
      status: () => fs.fstatSync(descriptor),
      close: () => {
        fs.closeSync(descriptor);
      },
    };
  },
  list: (path) =>
    fs
      .readdirSync(hostPath(path), { withFileTypes: true })
      .map((entry) => ({ name: entry.name, kind: entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other" })),
  readLink: (path) => posixPath(fs.readlinkSync(hostPath(path))),
  makeFolder: (path, mode) => {
    fs.mkdirSync(hostPath(path), mode);
  },
  remove: (path, isFolder) => {
    (isFolder ? fs.rmdirSync : fs.unlinkSync)(hostPath(path));
  },
  rename: (from, to) => {
    fs.renameSync(hostPath(from), hostPath(to));
  },
  setMode: (path, mode) => {
    fs.chmodSync(hostPath(path), mode);
  },
};
