// Reads what users type as arguments and bindings. Numbers stay text, so that no digit is lost.

const quoted = String.raw`"(?:[^"\\]|\\.)*"`;

/** At the commas that are outside brackets and quotes. */
function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const [piece] of text.matchAll(RegExp(`${quoted}|[^]`, "g"))) {
    if ("[{".includes(piece)) depth++;
    if ("]}".includes(piece)) depth--;
    items.push(piece === "," && depth === 0 ? "" : (items.pop() ?? "") + piece);
  }
  return items.map((item) => item.trim());
}

/** Numbers as Slang has them (`.5`, `2.`, `+1`, `1.5f`) become JSON's. */
function withJsonNumbers(text: string): string {
  const number = String.raw`(?<![\w.])\+?(\d+(?:\.\d*)?|\.\d+)(e[-+]?\d+)?f?(?![\w.])`;
  return text.replace(RegExp(`${quoted}|${number}`, "gi"), (whole, digits?: string, exponent?: string) =>
    digits === undefined ? whole : digits.replace(/^\./, "0.").replace(/\.$/, ".0") + (exponent ?? ""),
  );
}

/** The value as the command line takes it; none unless it is a number, a list, an object or quoted text. */
function parseValue(typed: string): string | undefined {
  const text = withJsonNumbers(typed);
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "string" ? value : text;
  } catch {
    return undefined;
  }
}

export function parseArguments(text: string): string[] | undefined {
  const values = text.trim() ? splitList(text).map(parseValue) : [];
  return values.every((value) => value !== undefined) ? values : undefined;
}

/** `NAME=VALUE`, one on each line or with commas between. */
export function parseBindings(text: string): string[] {
  const bindings: string[] = [];
  for (const line of text.split("\n").filter((each) => each.trim()))
    for (const [index, item] of splitList(line).entries())
      // A comma may be part of a file's name.
      bindings.push(index === 0 || /^[\w.[\]]+\s*=/.test(item) ? item : `${bindings.pop() ?? ""},${item}`);

  return bindings.map((binding) =>
    binding.replace(/\s*=\s*(.*)/, (_, value: string) => `=${parseValue(value) ?? value}`),
  );
}
