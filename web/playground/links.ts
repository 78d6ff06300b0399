// A link holds the work after its `#`, which a browser sends to nobody. It is gzip, whose checksum shows any damage.
import { asView, asWork, type Sheet, type ViewName, type Work } from "./work";

/** Starts a link's fragment, which is also its sheet's id. The number is the format's version. */
const marker = "v1.";
const mostBytes = 1 << 20;

export const isLink = (id: string): boolean => id.startsWith(marker);

/** A few bytes of gzip can hold gigabytes. */
function withinLimit(): TransformStream<Uint8Array, Uint8Array> {
  let total = 0;
  return new TransformStream({
    transform(bytes, output) {
      total += bytes.length;
      if (total > mostBytes) throw new Error("a link holds at most 1 MiB of code");
      output.enqueue(bytes);
    },
  });
}

export async function fragmentFor(work: Work, view: ViewName): Promise<string> {
  const plain = new Blob([JSON.stringify({ ...work, view })]);
  if (plain.size > mostBytes) throw new Error("A link holds at most 1 MiB of code.");

  const packed = await new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const digits = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return marker + digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Rejects when the link is damaged. */
export async function sheetOf(fragment: string): Promise<Sheet> {
  if (!isLink(fragment)) throw new Error("it is in no format that this site knows");
  const digits = fragment.slice(marker.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0))]);
  const plain = packed.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(withinLimit());
  const held = (await new Response(plain).json()) as { view?: unknown };

  const original = asWork(held);
  const firstWords = /\w.{0,32}/.exec(original.source)?.[0] ?? "";
  return {
    id: fragment,
    title: `Link: ${firstWords}`,
    view: asView(held.view) ?? "results",
    original,
    guide: {
      heading: "This code came from a link.",
      text: "None of it runs until you ask. Your own work is kept apart.",
    },
  };
}
