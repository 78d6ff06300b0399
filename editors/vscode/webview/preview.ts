// The live preview. It owns a frame's inputs, and asks for the next frame when they have changed and the last is here.
import type { Colors, Frame, FrameInputs, Pixel, PreviewSetup, ToPreview } from "../src/frames";
import { element } from "./element";
import { send, start } from "./page";
import { realsOf, rowFor } from "./uniforms";

const freshInputs = (): FrameInputs => ({ size: [512, 512], time: 0, pointer: [0, 0, 0], values: {} });
const options = (...labels: string[]) => labels.map((label) => element("option", { value: label }, label));
const short = (value: number) => String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));

let inputs = freshInputs();
let isWaiting = false;
let isOutdated = false;
/** While time runs: when it was 0, by the page's clock. */
let origin: number | undefined;
let hovered: Pixel | undefined;
/** The names and types that the controls were made for. */
let shownUniforms = "";
let roles = new Set<string>();

const failure = element("p", { className: "failure", role: "alert", hidden: true });
const play = element("button", {}, "Play");
const time = element("input", { type: "number", ariaLabel: "Time", step: "any", value: "0" });
const seconds = element("label", {}, time, " s");
const clock = element("span", { hidden: true }, play, seconds);
const stop = element("button", { className: "secondary", title: "End a shader that takes too long" }, "Stop");
const size = element(
  "select",
  { ariaLabel: "Size" },
  ...options("64x64", "256x256", "512x512", "1024x1024", "1280x720"),
);
const zoom = element("select", { ariaLabel: "Zoom" }, ...options("fit", "1x", "2x", "4x", "8x", "16x", "32x"));
const derivative = element("select", { ariaLabel: "Derivative" });
const canvas = element("canvas", {
  ariaLabel: "The picture. Arrow keys read its pixels.",
  tabIndex: 0,
  width: 0,
  height: 0,
});
const stage = element("div", { className: "stage" }, canvas);
const pixel = element("p", { className: "pixel" });
const legend = element("p", { className: "legend" });
const controls = element("div");
const log = element("pre");

function request(): void {
  isOutdated = isWaiting;
  if (isWaiting) return;
  isWaiting = true;
  if (origin !== undefined) inputs.time = (performance.now() - origin) / 1000;
  if (document.activeElement !== time) time.value = inputs.time.toFixed(2);
  send({ kind: "draw", inputs });
}

function setPlaying(isPlaying: boolean): void {
  origin = isPlaying ? performance.now() - 1000 * inputs.time : undefined;
  play.textContent = isPlaying ? "Pause" : "Play";
}

function applyZoom(): void {
  canvas.style.width = zoom.value === "fit" ? "" : `${parseInt(zoom.value) * canvas.width}px`;
  canvas.style.setProperty("--aspect", String(canvas.width / canvas.height));
  canvas.className = zoom.value === "fit" ? "fit" : "";
}

function readPixel(): void {
  if (hovered) send({ kind: "read", pixel: hovered });
}

function showPixel(place: Pixel, values: number[]): void {
  pixel.textContent = values.length > 0 ? `(${place.join(", ")}) = ${values.map(short).join(", ")}` : "";
}

/** They are made again only when the uniforms are others, so that a slider stays under the pointer. */
function showControls({ uniforms, evolves }: Frame): void {
  const described = JSON.stringify([evolves, uniforms.map(({ path, scalar, value }) => [path, scalar, value.length])]);
  if (described === shownUniforms) return;
  shownUniforms = described;

  roles = new Set(uniforms.map(({ role }) => role));
  clock.hidden = !roles.has("time") && !evolves;
  seconds.hidden = !roles.has("time");
  if (clock.hidden) setPlaying(false);
  const rows = uniforms
    .filter(({ role }) => role === "")
    .map((uniform) =>
      rowFor(uniform, (values) => {
        inputs.values[uniform.path] = values;
        request();
      }),
    );
  controls.replaceChildren(...rows);

  const reals = realsOf(uniforms).map((path) => element("option", { value: path }, `∂ / ∂ ${path}`));
  derivative.replaceChildren(element("option", { value: "" }, "picture"), ...reals);
  derivative.value = inputs.derivative ?? "";
}

function showFrame(frame: Frame, { width, height, bytes, extent }: Colors): void {
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(bytes), width), 0, 0);
  applyZoom();
  readPixel();
  showControls(frame);

  const scale = extent === undefined ? "" : `Red is +${short(extent)} and blue is -${short(extent)}. `;
  legend.textContent = `${frame.entry}: ${frame.kernelMs.toFixed(1)} ms. ${scale}NaN is magenta, and infinity cyan.`;
  log.textContent = frame.log.slice(0, 4000);
}

function startAfresh(setup: PreviewSetup): void {
  inputs = freshInputs();
  inputs.size = setup.size ?? inputs.size;
  size.value = inputs.size.join("x");
  size.hidden = setup.isSizeFixed ?? false;
  derivative.hidden = setup.lacksDerivatives ?? false;

  shownUniforms = "";
  hovered = undefined;
  pixel.textContent = legend.textContent = "";
  canvas.width = canvas.height = 0;
  controls.replaceChildren();
  setPlaying(setup.plays ?? false);
  isOutdated = true;
}

/** After a failure the last picture stays, and the host draws again when the source changes. */
function receive(message: ToPreview): void {
  if (message.kind === "values") {
    showPixel(message.pixel, message.values.map(Number));
    return;
  }

  isWaiting = false;
  failure.hidden = message.kind !== "failure";
  if (message.kind === "failure") {
    failure.textContent = message.message;
  } else if (message.kind === "start") {
    startAfresh(message.setup ?? {});
  } else {
    showFrame(message.frame, message.colors);
    if (origin !== undefined) requestAnimationFrame(request);
  }
  if (isOutdated) request();
}

function point(event: PointerEvent): void {
  const box = canvas.getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * canvas.width;
  const y = ((event.clientY - box.top) / box.height) * canvas.height;
  hovered = [Math.min(Math.floor(x), canvas.width - 1), Math.min(Math.floor(y), canvas.height - 1)];
  readPixel();

  // Only with a button, so that a pixel can be read without changing it.
  if (event.buttons === 0 && event.type !== "pointerup") return;
  inputs.pointer = [x, y, Number(event.buttons !== 0)];
  if (roles.has("pointer")) request();
}

function step(event: KeyboardEvent): void {
  const moves: Record<string, Pixel | undefined> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
  };
  const move = moves[event.key];
  if (!move) return;

  event.preventDefault();
  const [x, y] = hovered ?? [canvas.width >> 1, canvas.height >> 1];
  const within = (value: number, count: number) => Math.min(Math.max(value, 0), count - 1);
  hovered = [within(x + move[0], canvas.width), within(y + move[1], canvas.height)];
  readPixel();
}

canvas.addEventListener("keydown", step);
for (const type of ["pointerdown", "pointermove", "pointerup"] as const) canvas.addEventListener(type, point);
stage.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoom.selectedIndex = Math.min(Math.max(zoom.selectedIndex - Math.sign(event.deltaY), 0), zoom.length - 1);
  applyZoom();
});
zoom.addEventListener("change", applyZoom);
play.addEventListener("click", () => {
  setPlaying(origin === undefined);
  request();
});
time.addEventListener("input", () => {
  inputs.time = time.valueAsNumber || 0;
  setPlaying(false);
  request();
});
stop.addEventListener("click", () => {
  setPlaying(false);
  isOutdated = false;
  send({ kind: "stop" });
});
size.addEventListener("change", () => {
  inputs.size = size.value.split("x").map(Number) as FrameInputs["size"];
  request();
});
derivative.addEventListener("change", () => {
  inputs.derivative = derivative.value || undefined;
  request();
});

const bar = element("div", { className: "bar" }, derivative, size, zoom, clock, stop);
document.body.append(element("div", { className: "banners" }, failure), bar, stage, pixel, controls, legend, log);
start(receive);
