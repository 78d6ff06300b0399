// The script of a web worker.
import type { ToThread } from "./messages";
import { runThread } from "./thread";

// A timer would wait for milliseconds.
const waiting: (() => void)[] = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => waiting.shift()?.();

const receive = runThread({
  post: (message) => {
    postMessage(message);
  },
  soon: (work) => {
    waiting.push(work);
    port2.postMessage(null);
  },
});
addEventListener("message", (event: MessageEvent<ToThread>) => {
  receive(event.data);
});
