// A gradient check in words. The playground uses it too.
import { baseName } from "./places";
import type { GradientCheck } from "./protocol";

function describeMismatch({ point = {}, mismatches = [], fault, reason }: GradientCheck): string {
  const number = (value: unknown) => (typeof value === "number" ? String(Number(value.toPrecision(7))) : String(value));
  return [
    fault
      ? `The custom derivative ${fault.function} is wrong.`
      : `The check fails: ${reason ?? "the derivative differs from finite differences"}.`,
    `At ${Object.entries(point)
      .map(([name, value]) => `${name} = ${number(value)}`)
      .join(", ")}:`,
    ...mismatches.map(({ output, input, differences, forward, backward }) => {
      const claims = Object.entries({ "by differences": differences, forward, backward }).flatMap(([how, value]) =>
        value === null ? [] : `${number(value)} ${how}`,
      );
      return `d ${output} / d ${input}: ${claims.join(", ")}`;
    }),
  ].join("\n");
}

/** The points that were not compared, and the code that none reached. */
export function describeGaps({ findings = [], unreached = [] }: GradientCheck): string[] {
  return [
    ...findings.filter(({ fails }) => !fails).map(({ message, points }) => `At ${points} of the points, ${message}.`),
    ...unreached.map(({ message, file, line }) => `${baseName(file)}:${line}: ${message}.`),
  ];
}

/** Its first line stands alone. */
export function describeVerdict(check: GradientCheck): string {
  return {
    passed: `${check.compared ?? 0} derivatives agree with finite differences.`,
    skipped: `Not checked: ${check.reason ?? ""}.`,
    failed: describeMismatch(check),
  }[check.status];
}
