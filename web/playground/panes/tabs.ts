// Shows one pane at a time. Only that one works.
import { element } from "../../../editors/vscode/webview/element";
import { messageOf } from "../failures";
import { byId } from "../page";
import { type ViewName, viewNames } from "../work";
import type { Pane } from "./pane";

export class Tabs {
  current: ViewName = "picture";
  private readonly buttons = new Map<ViewName, HTMLButtonElement>();
  private readonly panel = byId("panel", HTMLElement);
  private work = new AbortController();

  constructor(
    private readonly panes: Record<ViewName, Pane>,
    choose: (name: ViewName) => void,
  ) {
    for (const [index, name] of viewNames.entries()) {
      const button = element("button", { id: `tab-${name}`, role: "tab" }, panes[name].label);
      button.setAttribute("aria-controls", this.panel.id);
      button.onclick = () => {
        choose(name);
      };
      button.onkeydown = (event) => {
        const moves: Record<string, number | undefined> = {
          ArrowLeft: index - 1,
          ArrowRight: (index + 1) % viewNames.length,
          Home: 0,
          End: -1,
        };
        const next = viewNames.at(moves[event.key] ?? viewNames.length);
        if (!next) return;

        event.preventDefault();
        choose(next);
        this.focus();
      };
      this.buttons.set(name, button);
      this.panel.append(panes[name].element);
    }
    byId("tabs", HTMLElement).append(...this.buttons.values());
  }

  get runsCode(): boolean {
    return this.panes[this.current].runsCode;
  }

  focus(): void {
    this.buttons.get(this.current)?.focus();
  }

  select(chosen: ViewName): void {
    this.current = chosen;
    this.panel.setAttribute("aria-labelledby", `tab-${chosen}`);
    for (const [name, button] of this.buttons) {
      button.ariaSelected = String(name === chosen);
      button.tabIndex = name === chosen ? 0 : -1;
    }
  }

  reset(): void {
    for (const pane of Object.values(this.panes)) pane.reset?.();
  }

  stop(): void {
    this.work.abort();
  }

  refresh(): void {
    this.stop();
    const { signal } = (this.work = new AbortController());
    this.cover();
    this.panes[this.current].refresh(signal).catch((failure: unknown) => {
      if (!signal.aborted) this.cover(messageOf(failure));
    });
  }

  /** Shows these in place of the pane. Without any, it shows the pane. */
  cover(...contents: (Node | string)[]): void {
    const cover = byId("cover", HTMLElement);
    cover.replaceChildren(...contents);
    cover.hidden = contents.length === 0;
    for (const name of viewNames) this.panes[name].element.hidden = name !== this.current || !cover.hidden;
  }
}
