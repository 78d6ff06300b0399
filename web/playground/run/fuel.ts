// A page cannot stop a GPU, and a kernel that never ends there freezes the browser. So each loop of the WGSL counts.

/** Of all the loops of one thread. */
const mostIterations = 1 << 20;
/** Of a loop that must count by itself. */
const mostOfOneLoop = 1 << 12;

/** Its second group is the loop's body. */
const loopHead = /^( *)loop \{$(?=([^]*?)^\1\})/gm;
const groupOperation = /Barrier\(|subgroup|quad[A-Z]/;

export interface Fuelled {
  code: string;
  /** That of one word, at binding 0, which is set if a thread gave up. None without loops. */
  group?: number;
}

/** A thread that gives up stops the others too. */
const declarationsFor = (group: number) => `
@group(${group}) @binding(0) var<storage, read_write> patois_gaveUp: atomic<u32>;
var<private> patois_spent: u32;
fn patois_givesUp() -> bool {
  patois_spent++;
  if (patois_spent % 64u == 0u && atomicLoad(&patois_gaveUp) != 0u) { patois_spent = ${mostIterations}u; }
  if (patois_spent < ${mostIterations}u) { return false; }
  atomicStore(&patois_gaveUp, 1u);
  return true;
}`;

function counted(code: string, countsAlone: (body: string) => boolean): string {
  return code.replace(loopHead, (head, _indent, body: string, offset: number) => {
    if (!countsAlone(body)) return `${head} if (patois_givesUp()) { break; }`;

    const spent = `patois_spent${offset}`;
    const giveUp = `if (${spent} > ${mostOfOneLoop}u) { atomicStore(&patois_gaveUp, 1u); break; }`;
    return `var ${spent} = 0u; ${head} ${spent}++; ${giveUp}`;
  });
}

/**
 * The forms to try in turn. WGSL must see that a group's threads leave a loop around a barrier together, which takes a
 * counter of that loop's own. A barrier may also be in a callee, or wait on what another loop computes.
 */
export function withFuel(code: string, group: number): Fuelled[] {
  if (code.search(loopHead) < 0) return [{ code }];

  const forms = [counted(code, (body) => groupOperation.test(body)), counted(code, () => true)];
  return forms.map((form) => ({ code: form + declarationsFor(group), group }));
}
