// Names places for people. The views' scripts use it too.
import type { Problem } from "./protocol";

export const baseName = (path: string): string => path.replace(/.*[\\/]/, "");

export function describeProblem({ uri, range, message }: Problem): string {
  return `${baseName(decodeURIComponent(uri))}:${range.start.line + 1}: ${message}`;
}
