// The results view: a run's options, its progress, and its outputs.
import { parseBindings } from "../src/inputs";
import { describeProblem } from "../src/places";
import type { Device, Log, LoggedValue, Problem, RunOptions, RunResult, ToResultView } from "../src/protocol";
import { image, outputOf, plot, table } from "./outputs";
import { element } from "./element";
import { send, start } from "./page";

const forms = { Table: table, Plot: plot, Image: image };
type Form = keyof typeof forms;
/** What the user chose for each output, which a new run keeps. */
const chosen = new Map<string, Form>();

let hasDebugger = true;

const title = element("h1");
const device = element("select", { name: "device" });
const groups = element("input", {
  name: "groups",
  size: 9,
  pattern: " *\\d+ *(, *\\d+ *){0,2}",
  title: "X,Y,Z",
  required: true,
});
const bind = element("textarea", {
  name: "bind",
  rows: 1,
  placeholder: "gain=0.5, result=zeros:64",
  title: "NAME=VALUE, one on each line or with commas between",
});
const kernelFields = [element("label", {}, "Groups ", groups), element("label", { className: "wide" }, "Bind ", bind)];
const controls = element(
  "form",
  {},
  element("button", {}, "Run"),
  element("label", {}, "Device ", device),
  ...kernelFields,
);
const bar = element("progress", { max: 100 });
const phase = element("span");
const cancel = element("button", { className: "secondary" }, "Cancel");
const progress = element("p", { className: "progress" }, bar, phase, cancel);
const logPlots = element("div");
const content = element("main");
document.body.append(title, controls, progress, logPlots, content);
/** What the job that is running has logged so far. */
const arriving = new Map<string, Log>();

cancel.onclick = () => {
  send({ kind: "cancel" });
};
controls.onsubmit = (event) => {
  event.preventDefault();
  const kernel = { groups: groups.value, bind: parseBindings(bind.value) };
  send({ kind: "run", options: { device: device.value, ...(groups.disabled ? {} : kernel) } });
};

function showDevices(devices: Device[], current: string): void {
  const all = devices.some(({ name }) => name === current)
    ? devices
    : [{ name: current, available: true, description: "" }, ...devices];
  device.replaceChildren(
    ...all.map(({ name, available, description }) =>
      element("option", { value: name, title: description, disabled: !available }, name),
    ),
  );
  device.value = current;
}

function showOptions(options: Partial<RunOptions> | undefined): void {
  controls.hidden = !options;
  groups.disabled = !options?.groups;
  for (const field of kernelFields) field.hidden = groups.disabled;
  showDevices([], options?.device ?? "cpu");
  groups.value = options?.groups ?? "";
  bind.value = options?.bind?.join("\n") ?? "";
}

function problemLine(problem: Problem): HTMLElement {
  const line = element("p", { className: "warning", tabIndex: 0 }, describeProblem(problem));
  Object.assign(line.dataset, { file: problem.uri, line: problem.range.start.line + 1 });
  return line;
}

function outputSection(name: string, { outputs, types }: RunResult): HTMLElement {
  const type = types?.[name];
  const output = outputOf(outputs[name] ?? [], type);
  // Only a kernel has groups, and threads to debug.
  if (!groups.disabled && hasDebugger)
    output.pick = (index) => {
      send({ kind: "debugWriter", output: name, index });
    };
  const shown = element("div");
  const buttons = (Object.keys(forms) as Form[]).map((form) =>
    element(
      "button",
      {
        onclick: () => {
          chosen.set(name, form);
          show(form);
        },
      },
      form,
    ),
  );
  const show = (form: Form) => {
    for (const button of buttons) button.ariaPressed = String(button.textContent === form);
    shown.replaceChildren(forms[form](output));
  };
  const isPicture = output.shape.length === 2 && Math.min(...output.shape) >= 8;
  show(
    output.rows.length < 2
      ? "Table"
      : (chosen.get(name) ?? (isPicture ? "Image" : output.rows.length > 32 ? "Plot" : "Table")),
  );
  const size = (output.shape.length > 0 ? output.shape : [output.rows.length]).join(" × ");
  const heading = element(
    "h2",
    {},
    element("code", {}, name),
    element("span", { className: "dim" }, type ? `${type.element}[${size}]` : ""),
  );
  if (output.rows.length > 1) heading.append(element("span", { className: "forms" }, ...buttons));
  const origin = element("button", { className: "secondary" }, "Find where the NaN or infinity starts");
  origin.hidden = output.rows.every((row) => row.every(Number.isFinite));
  origin.onclick = () => {
    send({ kind: "findNaN", output: name });
  };
  return element("section", {}, heading, shown, origin);
}

function showLogs(logs: Iterable<[string, Log]>): void {
  const sections = [...logs].map(([name, { steps, values }]) => {
    const latest =
      values.length > 0 ? `${Number(Number(values.at(-1)).toPrecision(4))} at step ${steps.at(-1) ?? 0}` : "";
    const heading = element("h2", {}, element("code", {}, name), element("span", { className: "dim" }, latest));
    return element("section", { className: "log" }, heading, plot({ ...outputOf(values, undefined), steps }));
  });
  logPlots.replaceChildren(...sections);
}

function addToLogs(logged: LoggedValue[]): void {
  for (const { name, step, value } of logged) {
    const log = arriving.get(name) ?? { steps: [], values: [] };
    log.steps.push(step);
    log.values.push(value);
    arriving.set(name, log);
  }
  if (logged.length > 0) showLogs(arriving);
}

function showResult(result: RunResult): void {
  showLogs(Object.entries(result.logs ?? {}));
  const time = (ms = 0) => `${Number(ms.toPrecision(3))} ms`;
  const names = Object.keys(result.outputs);
  content.replaceChildren(
    element(
      "p",
      { className: "dim" },
      result.device
        ? `Ran on ${result.device} in ${time(result.kernelMs)}, and compiled in ${time(result.compileMs)}.`
        : "",
    ),
    ...(result.diagnostics ?? []).map(problemLine),
    ...names.map((name) => outputSection(name, result)),
  );
  if (names.length === 0 && !result.logs)
    content.append(
      element(
        "p",
        {},
        "There are no outputs. Bind a buffer that the kernel writes, or mark its //TEST_INPUT line with 'out'.",
      ),
    );
  if (result.log) content.append(element("section", {}, element("h2", {}, "Printed"), element("pre", {}, result.log)));
}

start((message: ToResultView) => {
  if (message.kind === "devices") {
    showDevices(message.devices, device.value);
    return;
  }
  const isRunning = message.kind === "start" || message.kind === "progress";
  progress.hidden = !isRunning;
  content.classList.toggle("stale", isRunning);
  bar.removeAttribute("value");
  if (message.kind === "start") {
    if (title.textContent !== message.title) content.replaceChildren();
    title.textContent = message.title;
    hasDebugger = !message.lacksDebugger;
    phase.textContent = "starting";
    showOptions(message.options);
    arriving.clear();
    showLogs(arriving);
  } else if (message.kind === "progress") {
    phase.textContent = message.message;
    if (message.percentage > 0) bar.value = message.percentage;
    addToLogs(message.logged);
  } else if (message.kind === "result") {
    showResult(message.result);
  } else {
    content.replaceChildren(element("p", { className: "failure", role: "alert" }, message.message));
  }
});
