// An instance's memory, which moves as it grows. An address past 2 GB comes as a negative number.

export class Memory {
  constructor(private readonly exported: () => WebAssembly.Memory) {}

  bytes(address: number, size: number): Uint8Array {
    return new Uint8Array(this.exported().buffer, address >>> 0, size >>> 0);
  }

  struct(address: number): DataView {
    return new DataView(this.exported().buffer, address >>> 0);
  }

  /** Without a size, up to its zero. */
  text(address: number, size?: number): string {
    const rest = new Uint8Array(this.exported().buffer, address >>> 0);
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(rest.subarray(0, size ?? rest.indexOf(0)));
  }

  word(address: number): number {
    return this.struct(address).getUint32(0, true);
  }

  setWord(address: number, value: number): void {
    this.struct(address).setUint32(0, value, true);
  }

  put(address: number, bytes: Uint8Array): void {
    this.bytes(address, bytes.length).set(bytes);
  }

  /** By a quarter at least, since each step is slow. False if it cannot. */
  growTo(size: number): boolean {
    const page = 65536;
    const pages = this.exported().buffer.byteLength / page;
    const needed = Math.ceil((size >>> 0) / page) - pages;
    return [Math.max(needed, pages >> 2), needed].some((step) => {
      try {
        return this.exported().grow(step) >= 0;
      } catch {
        return false;
      }
    });
  }
}

export const withZero = (text: string): Uint8Array => new TextEncoder().encode(`${text}\0`);
