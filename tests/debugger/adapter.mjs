// `patois dap`, as an editor uses it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Session } from "./session.mjs";

const sums = `RWStructuredBuffer<float> results;
uniform float gain;

float square(float x)
{
    let product = x * x;
    return product;
}

[shader("compute")] [numthreads(4, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    float sum = 0;
    // Three rounds.
    for (int i = 0; i < 3; i++)
    {
        sum += square(id.x + i);
    }
    results[id.x] = gain * sum;
}

float unused(float y) { return y; }
`;
const ofSums = { groups: [2, 1, 1], thread: [5, 0, 0], bind: { results: "zeros:8", gain: 2 } };

test("a breakpoint stops one thread, whose stack and variables are those of the source", async (t) => {
  const session = await Session.open(t, sums);
  assert.equal((await session.start(ofSums, "return product")).reason, "breakpoint");
  assert.equal(await session.thread(), "Thread (5, 0, 0)");
  assert.deepEqual(
    (await session.frames()).map(({ name, source }) => [name, source.path]),
    ["square", "computeMain"].map((name) => [name, session.program]),
  );
  await session.isAt("return product", "sum +=");
  assert.deepEqual(await session.values("Locals"), { x: "5", product: "25" });
  assert.deepEqual(await session.values("Locals", 1), { id: "(5, 0, 0)", sum: "0", i: "0" });
  assert.equal((await session.find(["Locals", "id"], 1)).type, "uint3");

  await session.go("continue");
  await session.go("continue");
  assert.deepEqual(await session.values("Locals", 1), { id: "(5, 0, 0)", sum: "61", i: "2" });
  assert.deepEqual(await session.go("continue"), { reason: "exited", exitCode: 0 });
  assert.match(session.output, /results[^]*\b10\b[^]*\b220\b/);
});

test("the test library's own way to a breakpoint works", async (t) => {
  const session = await Session.open(t, sums);
  const place = { path: session.program, line: session.lineOf("gain * sum") };
  await session.client.hitBreakpoint({ program: session.program, ...ofSums }, place);
});

test("a breakpoint moves to a statement of its function, or says that there is none", async (t) => {
  const session = await Session.open(t, sums);
  const [early] = await session.breakAt("Three rounds");
  assert.equal(early.reason, "pending");
  const changed = session.client.waitForEvent("breakpoint");
  await session.launch(ofSums);
  const { id, verified, line } = (await changed).body.breakpoint;
  assert.deepEqual([id, verified, line], [early.id, true, session.lineOf("for (")]);

  const later = await session.breakAt("float unused", "uniform float", { at: "sum +=", hitCondition: "often" });
  assert.deepEqual(
    later.map((each) => each.verified),
    [false, false, false],
  );
});

test("steps go in, over, out and back", async (t) => {
  const session = await Session.open(t, sums);
  assert.equal((await session.start({ ...ofSums, stopOnEntry: true })).reason, "entry");
  for (const [command, line, sum] of [
    ["next", "for (", "0"],
    ["next", "sum +=", "0"],
    ["stepIn", "let product"],
    ["stepOut", "sum +=", "0"],
    ["next", "for (", "25"],
    ["next", "sum +=", "25"],
    ["next", "for (", "61"],
    ["stepBack", "sum +=", "25"],
    ["stepIn", "let product"],
    ["stepBack", "sum +=", "25"],
    ["stepBack", "for (", "25"],
  ]) {
    assert.equal((await session.go(command)).reason, "step");
    await session.isAt(line);
    assert.equal((await session.values("Locals")).sum, sum);
  }

  await session.breakAt("return product");
  assert.equal((await session.go("reverseContinue")).reason, "breakpoint");
  assert.equal(await session.evaluate("x"), "5");
  assert.equal((await session.go("reverseContinue")).reason, "entry");
  await session.isAt("float sum");
});

test("going back undoes writes to buffers", async (t) => {
  const session = await Session.open(t, sums.replace("gain * sum;", "gain * sum;\n    return;"));
  await session.start(ofSums, "return;");
  assert.equal(await session.evaluate("results[5]"), "220");
  await session.go("stepBack");
  assert.equal(await session.evaluate("results[5]"), "0");
});

test("breakpoints have conditions, hit counts, messages and function names", async (t) => {
  const session = await Session.open(t, sums);
  const message = { at: "let product", logMessage: "x is {x}, twice {2 * x}" };
  await session.start(ofSums, message, { at: "sum +=", condition: "i > 0 && square(i) == 1" });
  assert.equal(await session.evaluate("i"), "1");

  await session.breakAt(message, { at: "return product", hitCondition: ">= 2" });
  await session.go("continue");
  assert.equal(await session.evaluate("x"), "7");
  assert.equal(session.output, "x is 5, twice 10\nx is 6, twice 12\nx is 7, twice 14\n");

  await session.breakAt();
  const { breakpoints } = await session.ask("setFunctionBreakpoints", { breakpoints: [{ name: "square" }] });
  assert.equal(breakpoints[0].line, session.lineOf("let product"));
  assert.deepEqual((await session.go("reverseContinue")).hitBreakpointIds, [breakpoints[0].id]);
  await session.isAt("let product");
});

test("without a thread, a condition finds one", async (t) => {
  const session = await Session.open(t, sums);
  await session.start({ ...ofSums, thread: undefined }, { at: "gain * sum", condition: "sum > 140" });
  assert.equal(await session.thread(), "Thread (6, 0, 0)");
});

test("a variable is set, and stays so after a step back and forth", async (t) => {
  const session = await Session.open(t, sums);
  await session.start(ofSums, "sum +=");
  await session.breakAt("gain * sum");
  assert.equal(await session.set(["Locals", "sum"], "1000 * gain"), "2000");
  assert.equal(await session.set(["Locals", "i"], "1"), "1");
  await assert.rejects(session.set(["Locals", "sum"], "id"), /uint3/);
  await session.go("continue");
  await session.go("stepBack");
  await session.go("continue");
  assert.equal(await session.evaluate("sum"), "2085");
  await session.go("continue");
  assert.match(session.output, /\b4170\b/);
});

test("the group is a table, and any thread can be followed", async (t) => {
  const session = await Session.open(t, sums);
  await session.start(ofSums, { at: "sum +=", hitCondition: "2" });
  assert.deepEqual(await session.values(["Group", "sum"]), {
    "(4, 0, 0)": "16",
    "(5, 0, 0)": "25",
    "(6, 0, 0)": "36",
    "(7, 0, 0)": "49",
  });

  await session.go("evaluate", { expression: ":thread 2" });
  assert.equal(await session.thread(), "Thread (2, 0, 0)");
  assert.deepEqual(await session.values("Locals"), { id: "(2, 0, 0)", sum: "4", i: "1" });
  await assert.rejects(session.ask("patois/selectThread", { thread: [8, 0, 0] }), /outside the launch/);
});

test("the thread that wrote a result is found", async (t) => {
  const session = await Session.open(t, sums.replace("results[id.x]", "results[7 - id.x]"));
  await session.start({ ...ofSums, thread: undefined, writerOf: { output: "results", index: 1 } });
  assert.equal(await session.thread(), "Thread (6, 0, 0)");
  await session.isAt("gain * sum");
});

const shapes = `interface IShape { float area(); }
struct Disc : IShape { float radius; float area() { return 3 * radius * radius; } }
struct Box : IShape
{
    float2 sides;
    float area()
    {
        return sides.x * sides.y;
    }
}
struct Scene { int count; bool isLit; float2x2 turn; }

RWStructuredBuffer<int> big;
ConstantBuffer<Scene> scene;
groupshared uint tile[4];
static int calls = 40;

T twice<T : IArithmetic>(T value) { return value + value; }

[shader("compute")] [numthreads(4, 1, 1)]
void computeMain(uint lane : SV_GroupIndex)
{
    tile[lane] = 10 + lane;
    calls += 2;
    GroupMemoryBarrierWithGroupSync();
    IShape shape = Disc(2);
    if (lane == 1)
        shape = Box(float2(3, 4));
    float2x3 grid = { 1, 2, 3, 4, 5, 6 };
    Scene copies[2] = { scene, scene };
    big[99990 + lane] = int(shape.area()) + twice(int(tile[0]));
    printf("done %d\\n", calls);
}
`;
const ofShapes = { thread: [1, 0, 0], bind: { big: "zeros:100000", scene: { count: 7, turn: [1, 2, 3, 4] } } };

test("structs, arrays, matrices, interface values and memory are shown", async (t) => {
  const session = await Session.open(t, `\uFEFF${shapes.replaceAll("\n", "\r\n")}`);
  await session.start(ofShapes, "printf");
  const locals = await session.values("Locals");
  assert.equal(locals.shape, "Box {sides = (3, 4)}");
  assert.equal(locals.grid, "[(1, 2, 3), (4, 5, 6)]");
  assert.equal((await session.find(["Locals", "shape"])).type, "IShape");
  assert.deepEqual(await session.values(["Locals", "copies", "[1]"]), {
    count: "7",
    isLit: "false",
    turn: "[(1, 2), (3, 4)]",
  });

  const globals = await session.values("Globals");
  assert.deepEqual([globals.tile, globals.calls], ["[10, 11, 12, 13]", "42"]);
  assert.equal(globals.scene, "{count = 7, isLit = false, turn = [(1, 2), (3, 4)]}");
  const big = await session.find(["Globals", "big"]);
  assert.equal(big.indexedVariables, 100000);
  const page = await session.parts(big, { filter: "indexed", start: 99990, count: 3 });
  assert.deepEqual(
    page.map(({ name, value }) => name + value),
    ["[99990]32", "[99991]32", "[99992]0"],
  );
  assert.equal(session.output, "done 42\n");
});

test("expressions are Slang, and the checker judges them", async (t) => {
  const session = await Session.open(t, shapes);
  await session.start(ofShapes, "return sides.x");
  assert.equal(await session.evaluate("sides.yx + this.sides.x"), "(7, 6)");
  for (const [expression, result] of [
    ["shape.area() + twice(0.5)", "13"],
    ["shape is Box", "true"],
    ["mul(scene.turn, grid)[1]", "(19, 26, 33)"],
    ["tile[lane + 1] + calls", "54"],
    ["copies[0]", "{count = 7, isLit = false, turn = [(1, 2), (3, 4)]}"],
  ])
    assert.equal(await session.evaluate(expression, 1), result, expression);

  await assert.rejects(session.evaluate("grid"), /cannot find 'grid'/);
  await assert.rejects(session.evaluate("lane +", 1));
  await assert.rejects(session.evaluate("big[lane + 100000]", 1), /out of bounds/);
  await assert.rejects(session.evaluate("big[0] = 1", 1), /may not write/);

  await session.go("stepOut");
  assert.equal(await session.set(["Locals", "shape"], "Disc(5)"), "Disc {radius = 5}");
  assert.equal(await session.set(["Globals", "big", "[3]"], "-calls"), "-42");
});

test("a function of an imported module is stepped into", async (t) => {
  const session = await Session.open(t, "import curves;\nfloat outer(float x)\n{\n    return cube(x) + 1;\n}\n");
  const curves = path.join(session.folder, "curves.slang");
  const hidden = "float hidden(float x) { return x * x; }";
  fs.writeFileSync(curves, `module curves;\n${hidden}\npublic float cube(float t)\n{\n    return t * hidden(t);\n}\n`);
  await session.start({ function: "outer", arguments: [2], stopOnEntry: true });
  await session.go("stepIn");
  const [{ source, line }] = await session.frames();
  assert.deepEqual([source.path, line], [curves, 5]);
  assert.equal(await session.evaluate("hidden(t + 1)"), "9");
  await session.go("continue");
  assert.equal(session.output, "result = 9.0\n");
});

const gradient = `[Differentiable]
float cube(float t)
{
    let squared = t * t;
    return squared * t;
}

[Differentiable]
float loss(float x, float2 w)
{
    float y = cube(x);
    for (int i = 0; i < 2; i++)
    {
        y = y * w[i];
    }
    let same = y;
    return 2 * same + y + x;
}

RWStructuredBuffer<float> results;
[shader("compute")] [numthreads(1, 1, 1)]
void computeMain()
{
    results[0] = fwd_diff(cube)(diffPair(3.0, 1.0)).d;
}
`;
const ofGradient = { function: "loss", arguments: [2, [3, 5]], grad: true };

test("a breakpoint in a backward derivative is hit on the way forwards, and again with gradients", async (t) => {
  const session = await Session.open(t, gradient);
  await session.start(ofGradient, "let squared");
  assert.deepEqual(await session.values("Locals"), { t: "2" });
  assert.deepEqual(await session.values("Gradients"), { t: "(not yet)" });

  await session.go("continue");
  await session.isAt("let squared", "cube(x)");
  assert.equal((await session.frames())[0].name, "cube (reverse sweep)");
  assert.deepEqual(await session.values("Locals"), { t: "2", squared: "4" });
  assert.deepEqual(await session.values("Gradients"), { t: "180", squared: "90" });
  assert.equal(await session.evaluate("squared + t"), "6");
  await assert.rejects(session.set(["Locals", "t"], "1"), /derivative/);

  assert.equal((await session.go("continue")).reason, "exited");
  assert.match(session.output, /d result \/ d x = 541/);
});

test("the reverse sweep steps up the lines", async (t) => {
  const session = await Session.open(t, gradient);
  await session.start(ofGradient, "return 2 * same");
  for (const [line, y, gradients] of [
    ["return 2 * same", "120", { x: "0", w: "(0, 0)", y: "0", same: "0" }],
    ["let same", "120", { x: "1", w: "(0, 0)", y: "1", same: "2" }],
    ["for (", "120", { x: "1", w: "(0, 0)", y: "3" }],
    ["y = y * w", "120", { x: "1", w: "(0, 0)", y: "3" }],
    ["for (", "24", { x: "1", w: "(0, 72)", y: "15" }],
    ["y = y * w", "24", { x: "1", w: "(0, 72)", y: "15" }],
    ["for (", "8", { x: "1", w: "(120, 72)", y: "45" }],
    ["cube(x)", "8", { x: "1", w: "(120, 72)", y: "45" }],
    ["float loss", undefined, { x: "541", w: "(120, 72)" }],
  ]) {
    await session.go("next");
    await session.isAt(line);
    assert.equal((await session.values("Locals")).y, y, line);
    assert.deepEqual(await session.values("Gradients"), gradients, line);
  }
});

test("a plan that replays shows the same gradients", async (t) => {
  const session = await Session.open(t, gradient);
  await session.start({ ...ofGradient, checkpoints: "recompute" }, { at: "y = y * w", hitCondition: "4" });
  assert.deepEqual(await session.values("Gradients"), { x: "1", w: "(0, 72)", y: "15" });
});

test("a forward derivative shows tangents", async (t) => {
  const session = await Session.open(t, gradient);
  await session.start({ bind: ["results=zeros:1"] }, "return squared");
  await session.isAt("return squared", "fwd_diff");
  assert.deepEqual(await session.values("Gradients"), { t: "1", squared: "6" });
});

test("being debugged changes no derivative", async (t) => {
  const cases = "../derivatives/cases";
  const names = fs
    .readdirSync(cases)
    .filter((name) => /^(generated-0[1-3]|forward-|nested-|pointer-|third-|transposed-|two-)/.test(name));
  assert.ok(names.length > 4);
  const numbers = (text) => text.match(/-?\d+(\.\d+)?(e[-+]?\d+)?/g).map(Number);

  for (const name of names)
    await t.test(name, async (each) => {
      const source = fs.readFileSync(path.join(cases, name), "utf8");
      const session = await Session.open(each, source);
      assert.deepEqual(await session.start({}), { reason: "exited", exitCode: 0 });

      const plain = execFileSync(process.env.PATOIS, ["run", session.program, "--device", "interpreter"]);
      const [found, expected] = [session.output.replace(/^.*warning\[.*\n/gm, ""), String(plain)].map(numbers);
      assert.equal(found.length, expected.length);
      for (const [index, value] of expected.entries())
        assert.ok(Math.abs(found[index] - value) <= 1e-4 * (1 + Math.abs(value)), `${found[index]} is not ${value}`);
    });
});

const everyFilter = (session) => ({ filters: session.capabilities.exceptionBreakpointFilters.map((f) => f.filter) });

test("a NaN in a gradient stops at its origin", async (t) => {
  const session = await Session.open(t, gradient.replace("squared * t", "acos(squared / 4)"));
  await session.ask("setExceptionBreakpoints", everyFilter(session));
  const stop = await session.start(ofGradient);
  assert.equal(stop.reason, "exception");
  assert.match(stop.text, /^E92025: .* backwards/);
  await session.isAt("acos", "cube(x)");
  assert.equal((await session.values("Locals")).squared, "4");
  assert.equal((await session.ask("exceptionInfo")).exceptionId, "E92025");
  assert.equal((await session.go("continue")).reason, "exited");
});

test("a finding stops the thread that made it, once its filter is on", async (t) => {
  const source = sums.replace("results[id.x]", "results[id.x + 1]");
  const session = await Session.open(t, source);
  await session.start(ofSums, "float sum");
  await session.ask("setExceptionBreakpoints", { filters: ["bounds"] });
  await session.breakAt();
  assert.match((await session.go("continue")).text, /index 8 is outside the 8/);
  assert.equal(await session.thread(), "Thread (7, 0, 0)");
  await session.isAt("gain * sum");
});

test("a crash stops the thread, and then ends the launch", async (t) => {
  const session = await Session.open(t, `uniform int* nowhere;\n${sums.replace("gain * sum", "*nowhere")}`);
  assert.match((await session.start(ofSums)).text, /null or stray pointer/);
  await session.isAt("*nowhere");
  assert.deepEqual(await session.go("continue"), { reason: "exited", exitCode: 1 });
});

test("a loop that never ends is paused, and left", async (t) => {
  const source = sums.replace("i < 3", "gain > 0").replace("sum += square(id.x + i);", "sum += 1;");
  const session = await Session.open(t, source);
  await session.launch({ ...ofSums, thread: [0, 0, 0] });
  await session.ask("configurationDone");
  assert.equal((await session.go("pause")).reason, "pause");
  await session.ask("continue");
  await assert.rejects(session.ask("stackTrace"), /no thread is stopped/);
  await session.go("pause");
  assert.equal(await session.set(["Globals", "gain"], "0"), "0");
  await session.ask("continue");
  assert.equal((await session.go("terminate")).reason.replace("exited", "terminated"), "terminated");
});

test("a thread's group runs alone, unless it reads what earlier groups write", async (t) => {
  for (const [value, first, own] of [
    ["results[id.x] + 1", "0", "1"],
    ["id.x == 0 ? 1 : results[id.x - 1] + 1", "1", "7"],
    ["count[0].add(1) + 1", "1", "7"],
  ]) {
    const source = `RWStructuredBuffer<int> results;\nRWStructuredBuffer<Atomic<int>> count;
      [shader("compute")] [numthreads(2, 1, 1)] void computeMain(uint3 id : SV_DispatchThreadID) {
        results[id.x] = ${value};
        return;
      }`;
    const session = await Session.open(t, source);
    const bind = { results: "zeros:8", count: "zeros:1" };
    await session.start({ groups: [4, 1, 1], thread: [6, 0, 0], bind }, "return;");
    assert.equal(await session.evaluate("int2(results[0], results[6])"), `(${first}, ${own})`);
  }
});

test("bad launch arguments are named, and the session lives on", async (t) => {
  const session = await Session.open(t, sums);
  for (const [given, message] of [
    [{ program: undefined }, /'program' is missing/],
    [{ program: "nowhere.slang" }, /'program': cannot read/],
    [{ groups: [0] }, /'groups' takes/],
    [{ thread: "first" }, /'thread' takes/],
    [{ thread: [4, 0, 0] }, /'thread' .* outside the launch/],
    [{ entry: "other" }, /'other'/],
    [{ bind: { nothing: 1 } }, /nothing/],
    [{ stopOnEntry: "yes" }, /'stopOnEntry' takes/],
    [{ checkpoints: "some" }, /'checkpoints' takes/],
    [{ grad: true }, /'grad' needs 'function'/],
    [{ function: "square", arguments: [1, 2] }, /argument/],
    [{ function: "square", arguments: [1], grad: true }, /no backward derivative/],
  ])
    await assert.rejects(session.launch(given), message);
  await assert.rejects(session.ask("disassemble"), /no request/);

  fs.writeFileSync(session.program, sums.replace("gain * sum", "gain * total"));
  await assert.rejects(session.launch({}), /k\.slang:19:\d+: error\[E30015\]/);
  fs.writeFileSync(session.program, sums);
  assert.equal((await session.start({ function: "square", stopOnEntry: true })).reason, "entry");
});
