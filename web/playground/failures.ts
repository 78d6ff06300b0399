// What went wrong, in words.

export const messageOf = (failure: unknown): string => (failure instanceof Error ? failure.message : String(failure));

/** The page cannot run this kernel on WebGPU, and the message says why. The interpreter can try. */
export class NeedsInterpreter extends Error {}
