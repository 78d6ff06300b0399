// The command line, on one text of the source.
import type { Outcome, Patois } from "../../host";
import { filesWith, folder, sourceName } from "../files";
import type { Reflection } from "./reflection";

export interface Compiled {
  code: string;
  reflection: Reflection;
}

/** Without the lines of source that they quote, and without warnings, which the editor shows. */
function errorsIn(stderr: string): string {
  const errors = stderr.split("\n").filter((line) => /^\S.*\berror\b/.test(line));
  return (
    errors
      .slice(0, 5)
      .join("\n")
      .replace(/^patois: error: /gm, "") || stderr.trim()
  );
}

export class Commands {
  constructor(
    private readonly patois: Patois,
    readonly source: string,
  ) {}

  /** With more code at the end, so that lines keep their numbers. */
  with(more: string): Commands {
    return new Commands(this.patois, `${this.source}\n\n${more}`);
  }

  async compile(entry: string, stage: string, target: "wgsl" | "spirv-asm", signal: AbortSignal): Promise<Compiled> {
    const outputs = ["-o", "code", "-reflection-json", "reflection"];
    const outcome = await this.run(
      "compile",
      ["-entry", entry, "-stage", stage, "-target", target, ...outputs],
      signal,
    );
    const textOf = (name: string) => new TextDecoder().decode(fileOf(outcome, name));
    return { code: textOf("code"), reflection: JSON.parse(textOf("reflection")) as Reflection };
  }

  /** Its standard output is JSON. */
  interpret(entry: string, words: string[], signal: AbortSignal): Promise<Outcome> {
    return this.run("run", ["-entry", entry, "--device", "interpreter", "--print", "json", ...words], signal);
  }

  private async run(command: string, words: string[], signal: AbortSignal): Promise<Outcome> {
    const outcome = await this.patois.run([command, sourceName, ...words], {
      files: filesWith(this.source),
      folder,
      signal,
    });
    if (outcome.status !== 0) throw new Error(errorsIn(outcome.stderr));
    return outcome;
  }
}

export const bindWords = (bindings: string[]): string[] => bindings.map((binding) => `--bind=${binding}`);

export const fileOf = ({ files }: Outcome, name: string): Uint8Array =>
  files.get(`${folder}/${name}`) ?? new Uint8Array();
