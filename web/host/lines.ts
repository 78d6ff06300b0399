// How the debugger's worker waits for its next line, deep inside WebAssembly: on shared memory where the page may have
// that, and else by suspending.
import { canSuspend, type Lines } from "./instance";
import { SlotReader } from "./slot";

class LineBuffer {
  private readonly decoder = new TextDecoder();
  private unread = "";

  add(bytes: Uint8Array): void {
    this.unread += this.decoder.decode(bytes, { stream: true });
  }

  take(): string | null {
    const end = this.unread.indexOf("\n");
    const line = end < 0 ? null : this.unread.slice(0, end);
    this.unread = this.unread.slice(end + 1);
    return line;
  }
}

export function linesFromSlot(memory: SharedArrayBuffer, taken: () => void): Lines {
  const slot = new SlotReader(memory);
  const buffer = new LineBuffer();
  return {
    next: (waits) => {
      for (;;) {
        const line = buffer.take();
        const piece = line === null ? slot.take(waits) : null;
        if (!piece) return line;
        buffer.add(piece);
        taken();
      }
    },
  };
}

/** `afterMessages` settles once the thread has handled those that are waiting. */
export function linesFromMessages(afterMessages: () => Promise<void>): Lines & { add(bytes: Uint8Array): void } {
  const millisecondsBetweenLooks = 20;
  const buffer = new LineBuffer();
  let arrived: () => void = () => undefined;
  let lastLook = 0;
  const add = (bytes: Uint8Array) => {
    buffer.add(bytes);
    arrived();
  };
  const refuse = () => {
    throw new Error(cannotWait);
  };
  if (!canSuspend) return { add, next: refuse };

  const later = async (waits: boolean) => {
    if (!waits && performance.now() - lastLook > millisecondsBetweenLooks) {
      await afterMessages();
      lastLook = performance.now();
    }
    let line;
    while ((line = buffer.take()) === null && waits) await new Promise<void>((resolve) => (arrived = resolve));
    return line;
  };
  return { add, later };
}

export const cannotWait =
  "the debugger needs a page that is cross-origin isolated, or a browser with WebAssembly's promise integration";
