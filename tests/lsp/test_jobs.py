"""Checkpoint reports and kernel runs, which the server hands to its worker."""

from fixture import ServerTest
from lsp_client import CAPABILITIES

KERNEL = """
//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=result
RWStructuredBuffer<float> result;
uniform float start;
[Differentiable]
float grow(float x) {
    for (int i = 0; i < 40; i++)
        x = x * sin(x);
    return x;
}
[numthreads(1, 1, 1)]
void computeMain() { result[0] = start + 1; }
"""


class Jobs(ServerTest):
    def job(self, method, **options):
        return self.client.request(f"patois/{method}", {"textDocument": {"uri": self.document.uri}, **options})

    def write_kernel(self, body):
        self.document.edit((10, 0), (11, 0), f"void computeMain() {{ {body} }}\n")

    def test_a_run_uses_the_unsaved_text(self):
        self.start(KERNEL)
        self.write_kernel("result[0] = start * 4;")
        reply = self.client.reply_to(self.job("run", bind={"start": 2.5}, groups=[1, 1, 1]))
        self.assertEqual(reply["result"]["outputs"], {"result": [10.0]})

    def test_lenses_show_the_bytes_and_run(self):
        workspace = CAPABILITIES["workspace"] | {"codeLens": {"refreshSupport": True}}
        self.start(KERNEL, capabilities=CAPABILITIES | {"workspace": workspace})
        self.assertEqual([lens["command"]["title"] for lens in self.ask("codeLens")], ["Checkpoints", "Run"])
        self.client.wait_for(lambda m: m.get("method") == "workspace/codeLens/refresh")
        report, run = (lens["command"] for lens in self.ask("codeLens"))
        (context,) = self.client.ask("workspace/executeCommand", report)["contexts"]
        self.assertGreater(context["bytes"], 0)
        self.assertEqual(report["title"], f"Backward derivative stores {context['bytes']} bytes")
        self.assertEqual(len([hint for hint in self.ask("inlayHint") if "tooltip" in hint]), len(context["items"]))
        self.assertEqual(self.client.ask("workspace/executeCommand", run)["outputs"], {"result": [1.0]})

    def test_a_mistake_is_named(self):
        self.start(KERNEL)
        self.write_kernel("result[0] = missing;")
        self.assertIn("main.slang:11:", self.client.reply_to(self.job("run"))["error"]["message"])

    def test_an_endless_kernel_is_cancelled(self):
        self.start(KERNEL)
        self.write_kernel("while (start == 0) result[0] += 1;")
        running = self.job("run", workDoneToken="spin")
        self.client.wait_for(
            lambda m: m.get("method") == "$/progress" and m["params"]["value"].get("message") == "running"
        )
        self.assertTrue(self.document.hover_names((2, 15), "start"))
        self.client.send(method="$/cancelRequest", params={"id": running})
        self.assertEqual(self.client.reply_to(running)["error"]["code"], -32800)

    def test_a_kernel_that_faults_is_reported(self):
        self.start(KERNEL)
        self.write_kernel("*(float*)(uint64_t(start) + 8) = 1;")
        self.assertIn("kernel", self.client.reply_to(self.job("run"))["error"]["message"])
        self.assertTrue(self.document.hover_names((2, 15), "start"))
