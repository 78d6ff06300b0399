// A row of controls for each uniform.
import type { Uniform } from "../src/frames";
import { element } from "./element";

const isReal = ({ scalar }: Uniform) => ["float", "half", "double"].includes(scalar);

const isColor = (uniform: Uniform) =>
  isReal(uniform) &&
  uniform.value.length >= 3 &&
  /colou?r|tint|albedo|diffuse|specular|ambient|emissi|background|rgb/i.test(uniform.path.replace(/.*[.]/, ""));

const pathOf = ({ path, value }: Uniform, index: number) =>
  value.length === 1 ? path : `${path}.${"xyzw"[index] ?? ""}`;

/** The paths of the single reals, by which a picture can be differentiated. */
export const realsOf = (uniforms: Uniform[]): string[] =>
  uniforms.filter(isReal).flatMap((uniform) => uniform.value.map((_, index) => pathOf(uniform, index)));

/** A slider, whose range grows to hold what is typed beside it. */
function numberControls(uniform: Uniform, values: number[], index: number, changed: () => void): HTMLElement[] {
  const ariaLabel = pathOf(uniform, index);
  const step = isReal(uniform) ? "any" : "1";
  const slider = element("input", { type: "range", ariaLabel, step, min: "0", max: isReal(uniform) ? "1" : "16" });
  const field = element("input", { type: "number", ariaLabel, step });
  const show = (value: number) => {
    if (value > Number(slider.max)) slider.max = String(2 * value);
    if (value < Number(slider.min)) slider.min = String(2 * value);
    slider.valueAsNumber = value;
    if (document.activeElement !== field) field.valueAsNumber = Number(value.toPrecision(4));
  };

  for (const control of [slider, field])
    control.addEventListener("input", () => {
      if (Number.isNaN(control.valueAsNumber)) return;
      show((values[index] = control.valueAsNumber));
      changed();
    });
  show(values[index] ?? 0);
  return [slider, field];
}

function picker(uniform: Uniform, values: number[], changed: () => void): HTMLElement {
  const digits = (share: number) =>
    Math.round(255 * Math.min(Math.max(share, 0), 1))
      .toString(16)
      .padStart(2, "0");
  const value = `#${values.slice(0, 3).map(digits).join("")}`;
  const control = element("input", { type: "color", ariaLabel: uniform.path, value });
  control.addEventListener("input", () => {
    for (const index of [0, 1, 2])
      values[index] = parseInt(control.value.slice(1 + 2 * index, 3 + 2 * index), 16) / 255;
    changed();
  });
  return control;
}

function checkbox(uniform: Uniform, values: number[], index: number, changed: () => void): HTMLElement {
  const control = element("input", {
    type: "checkbox",
    ariaLabel: pathOf(uniform, index),
    checked: values[index] !== 0,
  });
  control.addEventListener("input", () => {
    values[index] = Number(control.checked);
    changed();
  });
  return control;
}

export function rowFor(uniform: Uniform, set: (values: number[]) => void): HTMLElement {
  const values = uniform.value.map(Number);
  const changed = () => {
    set([...values]);
  };

  const controls = values.flatMap((_, index) => {
    if (isColor(uniform) && index < 3) return index === 0 ? [picker(uniform, values, changed)] : [];
    return uniform.scalar === "bool"
      ? [checkbox(uniform, values, index, changed)]
      : numberControls(uniform, values, index, changed);
  });
  return element("div", { className: "uniform" }, element("span", {}, uniform.path), element("span", {}, ...controls));
}
