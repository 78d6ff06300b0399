// What the reader works on, and how the browser keeps it. Each example and each link has a draft of its own.

export const viewNames = ["picture", "results", "gradients", "checkpoints", "code"] as const;
export type ViewName = (typeof viewNames)[number];

export interface Work {
  source: string;
  groups: string;
  bind: string[];
  /** Of a picture that is made for one size. */
  size?: [width: number, height: number];
}

export interface Guide {
  heading: string;
  text: string;
}

/** An example, or a link. */
export interface Sheet {
  id: string;
  title: string;
  view: ViewName;
  original: Work;
  guide: Guide;
  /** Of an example that opens with a warning: the guide once that is gone. */
  solved?: Guide;
}

const largestSide = 2048;
const isSide = (value: unknown): value is number =>
  typeof value === "number" && Number.isInteger(value) && value >= 1 && value <= largestSide;

export const asView = (value: unknown): ViewName | undefined => viewNames.find((name) => name === value);

/** Throws unless it has that shape. */
export function asWork(value: unknown): Work {
  const { source, groups, bind, size } = value as Record<string, unknown>;
  const isBind = Array.isArray(bind) && bind.every((each) => typeof each === "string");
  if (typeof source !== "string" || typeof groups !== "string" || !isBind) throw new Error("it holds no program");

  const [width, height] = Array.isArray(size) ? (size as unknown[]) : [];
  return { source, groups, bind, ...(isSide(width) && isSide(height) ? { size: [width, height] } : {}) };
}

const prefix = "patois.";
const draftPrefix = "draft.";

/** A browser may refuse its storage, or have no room in it. */
export class Store {
  constructor(private readonly complain: () => void) {}

  get(key: string): string | undefined {
    try {
      return localStorage.getItem(prefix + key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, value: string | undefined): void {
    try {
      if (value === undefined) localStorage.removeItem(prefix + key);
      else localStorage.setItem(prefix + key, value);
    } catch {
      this.complain();
    }
  }

  draftOf(sheet: Sheet): Work {
    try {
      return asWork(JSON.parse(this.get(draftPrefix + sheet.id) ?? ""));
    } catch {
      return structuredClone(sheet.original);
    }
  }

  /** An example that is unchanged has no draft, so it follows the site. */
  keep(sheet: Sheet, work: Work): void {
    const text = JSON.stringify(asWork(work));
    this.set(draftPrefix + sheet.id, text === JSON.stringify(asWork(sheet.original)) ? undefined : text);
  }

  /** The ids of the sheets that have a draft. */
  drafted(): string[] {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix + draftPrefix));
      return keys.map((key) => key.slice((prefix + draftPrefix).length)).sort();
    } catch {
      return [];
    }
  }

  /** Tells of a draft that another tab has changed. */
  onDraft(listener: (id: string) => void): void {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(prefix + draftPrefix)) listener(key.slice((prefix + draftPrefix).length));
    });
  }
}
