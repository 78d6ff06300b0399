// What the views' scripts share.
import type { FromView } from "../src/protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };
const host = acquireVsCodeApi();

export function send(message: FromView): void {
  host.postMessage(message);
}

/** Starts to receive messages. A click or Enter on anything with `data-file` and `data-line` goes to the source. */
export function start(receive: (message: never) => void): void {
  const follow = ({ target }: Event) => {
    const place = (target as Element).closest<HTMLElement>("[data-line]")?.dataset;
    if (place?.file) send({ kind: "open", file: place.file, line: Number(place.line) });
  };
  addEventListener("click", follow);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter") follow(event);
  });
  addEventListener("message", ({ data }) => {
    receive(data as never);
  });
  send({ kind: "ready" });
}
