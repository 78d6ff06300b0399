// What `hosts.mjs` does with a loaded patois, under Node and in a browser. Each gives plain data.

const kernel = (body) => `//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=result
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void computeMain() {
${body}
}`;
const endless = kernel("while (result[0] == 0) result[1] = 1;");
const uri = (name) => `file:///project/${name}`;

class Client {
  messages = [];
  count = 0;

  constructor(server) {
    this.server = server;
    server.onMessage((message) => this.messages.push(message));
  }

  async until(isWanted) {
    while (!this.messages.some(isWanted)) await new Promise((resolve) => setTimeout(resolve, 5));
    return this.messages.splice(this.messages.findIndex(isWanted), 1)[0];
  }

  notify(method, params) {
    this.server.send({ jsonrpc: "2.0", method, params });
  }

  ask(method, params) {
    const id = ++this.count;
    this.server.send({ jsonrpc: "2.0", id, method, params });
    return this.until((message) => message.id === id && !message.method);
  }

  debug(command, given = {}) {
    const seq = ++this.count;
    this.server.send({ seq, type: "request", command, arguments: { threadId: 1, ...given } });
    return this.until((message) => message.request_seq === seq);
  }
}

async function languageServer(patois, files) {
  const client = new Client(patois.startServer({ files }));
  await client.ask("initialize", { rootUri: "file:///project", capabilities: {} });
  return client;
}

export async function runAndSave(patois) {
  const files = {
    "é/k.slang": `import part;\n${kernel("result[1] = gain();")}`,
    "é/part.slang": "\ufefffloat gain() { return 1.5; }\r\n",
  };
  const outcome = await patois.run(["run", "é/k.slang", "--save", "result=out.npy"], { files });
  const saved = outcome.files.get("/project/out.npy");
  return [outcome.status, [...outcome.files.keys()], [...new Float32Array(saved.slice(-8).buffer)]];
}

export async function cancelCommand(patois) {
  const stopped = await patois
    .run(["run", "k.slang"], { files: { "k.slang": endless }, signal: AbortSignal.timeout(500) })
    .catch((reason) => reason.name);
  return [stopped, (await patois.run(["--version"])).status];
}

export async function cancelRequest(patois) {
  const client = await languageServer(patois, { "k.slang": endless });
  const textDocument = { uri: uri("k.slang") };
  const cancelled = client.ask("patois/run", { textDocument, workDoneToken: "run" });
  await client.until(({ params }) => params?.value?.message === "running");
  client.notify("$/cancelRequest", { id: client.count });
  const { error } = await cancelled;

  client.server.writeFile("k.slang", kernel("result[0] = 7;"));
  const { result } = await client.ask("patois/run", { textDocument });
  client.server.stop();
  return [error.code, result.outputs];
}

/** The chain is within the limits, and deeper than a small stack. */
export async function overflowStack(patois) {
  const links = Array.from({ length: 1900 }, (_, i) => `static const int c${i} = c${i + 1} + 1;\n`);
  const deep = `${links.join("")}static const int c1900 = 1;\n${kernel("result[0] = c0;")}`;
  const client = await languageServer(patois, { "deep.slang": deep, "k.slang": kernel("result[0] = 7;") });

  const answers = [];
  for (const name of ["deep.slang", "k.slang"])
    for (const method of ["textDocument/diagnostic", "patois/run"]) {
      const { error, result } = await client.ask(method, { textDocument: { uri: uri(name) } });
      answers.push(error?.message ?? result.items ?? result.outputs);
    }
  client.server.stop();
  return answers;
}

export async function pauseEndlessKernel(patois) {
  const client = new Client(patois.startServer({ files: { "k.slang": endless } }, ["dap"]));
  const started = await client.debug("initialize");
  if (!started.success) return started.message;

  await client.debug("launch", { program: "/project/k.slang" });
  await client.debug("configurationDone");
  await new Promise((resolve) => setTimeout(resolve, 300));
  await client.debug("pause");
  const { body } = await client.until(({ event }) => event === "stopped");
  const { stackFrames } = (await client.debug("stackTrace")).body;
  // Longer than the memory that threads share.
  const context = "é".repeat(100_000);
  const { result } = (
    await client.debug("evaluate", { expression: "result[0] + 2", context, frameId: stackFrames[0].id })
  ).body;

  await client.debug("disconnect");
  return [body.reason, stackFrames[0].line, result, (await client.server.ended).status];
}
