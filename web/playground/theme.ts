// Light or dark: the system's, until the reader chooses the other.
import type { Store } from "./work";

export type Scheme = "light" | "dark";

export class Theme {
  private readonly system = matchMedia("(prefers-color-scheme: dark)");
  private readonly listeners: ((scheme: Scheme) => void)[] = [];
  private chosen: Scheme | undefined;

  constructor(private readonly store: Store) {
    this.chosen = (["light", "dark"] as const).find((scheme) => scheme === store.get("theme"));
    this.system.addEventListener("change", () => {
      this.announce();
    });
  }

  /** Calls it now, and after each change. */
  follow(listener: (scheme: Scheme) => void): void {
    this.listeners.push(listener);
    listener(this.scheme);
  }

  toggle(): void {
    const other = this.scheme === "dark" ? "light" : "dark";
    this.chosen = other === this.systemScheme ? undefined : other;
    this.store.set("theme", this.chosen);
    this.announce();
  }

  private get systemScheme(): Scheme {
    return this.system.matches ? "dark" : "light";
  }

  private get scheme(): Scheme {
    return this.chosen ?? this.systemScheme;
  }

  private announce(): void {
    for (const listener of this.listeners) listener(this.scheme);
  }
}
