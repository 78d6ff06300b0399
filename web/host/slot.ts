// Input for a thread that waits inside WebAssembly, where no message reaches it: shared memory for one piece at a time.

const header = Int32Array.BYTES_PER_ELEMENT;
const capacity = 1 << 16;

export class SlotWriter {
  readonly memory = new SharedArrayBuffer(header + capacity);
  private readonly length = new Int32Array(this.memory, 0, 1);
  private readonly pending: Uint8Array[] = [];

  write(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += capacity)
      this.pending.push(bytes.subarray(start, start + capacity));
    this.refill();
  }

  refill(): void {
    const piece = Atomics.load(this.length, 0) === 0 ? this.pending.shift() : undefined;
    if (!piece) return;

    new Uint8Array(this.memory, header).set(piece);
    Atomics.store(this.length, 0, piece.length);
    Atomics.notify(this.length, 0);
  }
}

export class SlotReader {
  private readonly length: Int32Array;

  constructor(private readonly memory: SharedArrayBuffer) {
    this.length = new Int32Array(memory, 0, 1);
  }

  /** Null when the slot is empty, and the reader is not to wait. */
  take(waits: boolean): Uint8Array | null {
    while (waits && Atomics.load(this.length, 0) === 0) Atomics.wait(this.length, 0, 0);
    const length = Atomics.load(this.length, 0);
    if (length === 0) return null;

    const piece = new Uint8Array(this.memory, header, length).slice();
    Atomics.store(this.length, 0, 0);
    return piece;
  }
}
