// The framing of the Language Server Protocol and of the Debug Adapter Protocol, as patois writes and reads it.

export function concatenated(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let end = 0;
  for (const piece of pieces) {
    whole.set(piece, end);
    end += piece.length;
  }
  return whole;
}

export function framed(message: object): Uint8Array {
  const body = new TextEncoder().encode(JSON.stringify(message));
  return concatenated([new TextEncoder().encode(`Content-Length: ${body.length}\r\n\r\n`), body]);
}

export class FrameReader {
  private unread: Uint8Array = new Uint8Array();

  /** The messages that these bytes complete. */
  read(bytes: Uint8Array): object[] {
    const longestHeader = 64;
    const decoder = new TextDecoder();
    const messages: object[] = [];
    this.unread = concatenated([this.unread, bytes]);

    for (;;) {
      const header = /^Content-Length: (\d+)\r\n\r\n/.exec(decoder.decode(this.unread.subarray(0, longestHeader)));
      const end = header ? header[0].length + Number(header[1]) : Infinity;
      if (!header || end > this.unread.length) return messages;

      messages.push(JSON.parse(decoder.decode(this.unread.subarray(header[0].length, end))) as object);
      this.unread = this.unread.subarray(end);
    }
  }
}
