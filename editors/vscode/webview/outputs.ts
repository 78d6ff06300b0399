// One output as a table, a plot or an image.
import type { Numeral, OutputType } from "../src/protocol";
import { element } from "./element";

const rowsAtOnce = 256;
/** In the units of a plot. */
const widestDigit = 7.5;
const pickHint = "Click to debug the thread that wrote it";
const hues = ["blue", "orange", "green", "purple", "red", "yellow"];

export interface Output {
  /** Exact, for the table. */
  cells: Numeral[][];
  rows: number[][];
  /** What each row is numbered, if not by its index. */
  steps?: number[];
  columns: string[];
  shape: number[];
  /** What a click on a row or a pixel does, if anything. */
  pick?: (row: number) => void;
}

export function outputOf(values: Numeral[] | Numeral[][], type: OutputType | undefined): Output {
  const withRows = (cells: Numeral[][]) => ({ cells, rows: cells.map((row) => row.map(Number)) });
  if (Array.isArray(values[0])) {
    const cells = values as Numeral[][];
    const width = cells.reduce((most, row) => Math.max(most, row.length), 0);
    const columns = Array.from({ length: width }, (_, index) => (width > 1 ? `[${index}]` : ""));
    return { ...withRows(cells), columns, shape: [] };
  }

  const columns = type?.columns.length ? type.columns : [""];
  const rowAt = (_: unknown, index: number) =>
    (values as Numeral[]).slice(index * columns.length, (index + 1) * columns.length);
  const cells = Array.from({ length: values.length / columns.length }, rowAt);
  return { ...withRows(cells), columns, shape: type?.shape ?? [] };
}

const brief = (value: number) => String(Number(value.toPrecision(4)));

function rangeOf(rows: number[][]): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const row of rows)
    for (const value of row) if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low > high ? [0, 1] : low === high ? [low - 1, high + 1] : [low, high];
}

/** What a plot or an image cannot show by its height or its colour. */
function notFinite(rows: number[][]): string {
  const values = rows.flat();
  const counts = [NaN, Infinity, -Infinity].flatMap((odd) => {
    const count = values.filter((value) => Object.is(value, odd)).length;
    return count > 0 ? `${count} × ${odd}` : [];
  });
  return counts.length > 0 ? `Marked in red: ${counts.join(", ")}` : "";
}

export function table({ cells: rows, columns, steps, pick }: Output): HTMLElement {
  const body = element("tbody", pick ? { className: "picks", title: pickHint } : {});
  body.onclick = ({ target }) => {
    const row = (target as Element).closest("tr");
    // Dragging selects numbers to copy.
    if (row && getSelection()?.isCollapsed) pick?.(row.sectionRowIndex);
  };
  const more = element("button", { className: "secondary" }, "More rows");
  const extend = () => {
    for (const row of rows.slice(body.rows.length, body.rows.length + rowsAtOnce))
      body.append(
        element(
          "tr",
          {},
          element("th", {}, String(steps?.[body.rows.length] ?? body.rows.length)),
          ...row.map((value) => element("td", {}, String(value))),
        ),
      );
    more.hidden = body.rows.length === rows.length;
  };
  more.onclick = extend;
  extend();
  const head = element(
    "thead",
    { hidden: !columns[0] },
    element("tr", {}, ...["", ...columns].map((name) => element("th", {}, name))),
  );
  return element("div", { className: "scrolls" }, element("table", {}, head, body), more);
}

function drawn(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function plot({ rows, columns, steps }: Output): HTMLElement {
  const [low, high] = rangeOf(rows);
  const levels = [low, (low + high) / 2, high];
  const left = 12 + widestDigit * Math.max(...levels.map((value) => brief(value).length));
  const [right, top, bottom] = [470, 10, 190];
  const last = steps?.at(-1) ?? rows.length - 1;
  const x = (index: number) => left + ((right - left) * (steps?.[index] ?? index)) / Math.max(last, 1);
  const y = (value: number) => bottom - ((bottom - top) * (value - low)) / (high - low);
  const picture = drawn("svg", { viewBox: "0 0 480 212", role: "img", "aria-label": "Values by index" });
  for (const value of levels)
    picture.append(
      drawn("line", { x1: left, x2: right, y1: y(value), y2: y(value) }),
      drawn("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, brief(value)),
    );
  picture.append(
    drawn("text", { x: left, y: bottom + 16 }, "0"),
    drawn("text", { x: right, y: bottom + 16, "text-anchor": "end" }, String(last)),
  );
  const legend = element("p", { className: "dim" });
  for (const [column, name] of columns.slice(0, hues.length).entries()) {
    const stroke = `var(--vscode-charts-${hues[column] ?? ""})`;
    // A value that is missing or not finite breaks the line.
    const strokes = rows.map((row, index) => {
      const value = row[column] ?? NaN;
      const move = Number.isFinite(rows[index - 1]?.[column]) ? "L" : "M";
      return Number.isFinite(value) ? `${move}${x(index).toFixed(1)} ${y(value).toFixed(1)}h0` : "";
    });
    picture.append(drawn("path", { d: strokes.join(""), stroke }));
    const key = element("span", {}, "━ ");
    key.style.color = stroke;
    if (name) legend.append(key, `${name}  `);
  }
  if (columns.length > hues.length) legend.append(`and ${columns.length - hues.length} more, not drawn`);

  const marks = rows.map((row, index) => (row.every(Number.isFinite) ? "" : `M${x(index).toFixed(1)} ${top}v8`));
  if (marks.some(Boolean)) picture.append(drawn("path", { d: marks.join(""), stroke: "var(--vscode-charts-red)" }));
  return element("div", {}, picture, legend, element("p", { className: "warning" }, notFinite(rows)));
}

/** Three or four columns are a colour from 0 to 1. Otherwise the first is grey. */
export function image({ rows, columns, shape, pick }: Output): HTMLElement {
  const isColour = columns.length === 3 || columns.length === 4;
  const [low, high] = isColour ? [0, 1] : rangeOf(rows.map((row) => row.slice(0, 1)));
  const canvas = element("canvas", { role: "img", ...(pick ? { className: "picks", title: pickHint } : {}) });
  const guess = shape.length >= 2 ? shape[1] : undefined;
  const width = element("input", {
    type: "number",
    min: "1",
    valueAsNumber: guess ?? Math.ceil(Math.sqrt(rows.length)),
  });
  const readout = element("span", {}, isColour ? "" : `black is ${brief(low)}, white ${brief(high)}`);
  const draw = () => {
    canvas.width = Math.min(Math.max(Math.floor(width.valueAsNumber) || 1, 1), rows.length);
    canvas.height = Math.ceil(rows.length / canvas.width);
    const pixels = new ImageData(canvas.width, canvas.height);
    for (const [index, row] of rows.entries()) {
      const level = (channel: number) => (255 * ((row[isColour ? channel : 0] ?? 0) - low)) / (high - low);
      pixels.data.set(row.every(Number.isFinite) ? [level(0), level(1), level(2), 255] : [255, 0, 0, 255], 4 * index);
    }
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  };
  width.oninput = draw;
  const pixelAt = ({ offsetX, offsetY }: MouseEvent): [number, number] => [
    Math.floor((offsetX * canvas.width) / canvas.clientWidth),
    Math.floor((offsetY * canvas.height) / canvas.clientHeight),
  ];
  canvas.onclick = (event) => {
    const [x, y] = pixelAt(event);
    if (y * canvas.width + x < rows.length) pick?.(y * canvas.width + x);
  };
  canvas.onmousemove = (event) => {
    const [x, y] = pixelAt(event);
    readout.textContent = `(${x}, ${y}): ${rows[y * canvas.width + x]?.map(brief).join(", ") ?? ""}`;
  };
  draw();
  return element(
    "div",
    {},
    canvas,
    element("p", { className: "dim" }, element("label", {}, "Width ", width), " ", readout),
    element("p", { className: "warning" }, notFinite(rows)),
  );
}
