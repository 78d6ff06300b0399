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
        self.assertEqual(
            [lens["command"]["title"] for lens in self.ask("codeLens")], ["Checkpoints", "Check gradient", "Run"]
        )
        self.client.wait_for(lambda m: m.get("method") == "workspace/codeLens/refresh")
        report, check, run = (lens["command"] for lens in self.ask("codeLens"))
        (context,) = self.client.ask("workspace/executeCommand", report)["contexts"]
        self.assertGreater(context["bytes"], 0)
        self.assertEqual(report["title"], f"Backward derivative stores {context['bytes']} bytes")
        self.assertEqual(len([hint for hint in self.ask("inlayHint") if "tooltip" in hint]), len(context["items"]))
        self.assertEqual(self.client.ask("workspace/executeCommand", run)["outputs"], {"result": [1.0]})
        (verdict,) = self.client.ask("workspace/executeCommand", check)["functions"]
        self.assertEqual((verdict["function"], verdict["status"]), ("grow", "passed"))

    def test_a_wrong_gradient_is_a_result(self):
        self.start("""
            void twiceBack(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 3 * d); }
            [BackwardDerivative(twiceBack)] [Differentiable]
            float twice(float x) { return 2 * x; }
            """)
        (verdict,) = self.client.reply_to(self.job("gradcheck", function="twice", at=[1.5]))["result"]["functions"]
        self.assertEqual((verdict["point"], verdict["fault"]["function"]), ({"x": 1.5}, "twiceBack"))

    def test_a_function_is_called(self):
        self.start("[Differentiable] float area(float2 sides) { return sides.x * sides.y; }")
        (call,) = self.client.reply_to(self.job("call", function="area", arguments=[[2, 3]], grad=True))["result"][
            "calls"
        ]
        self.assertEqual(call, {"outputs": {"result": 6.0}, "gradients": {"result": {"sides": [3.0, 2.0]}}})

    def test_generated_code_is_of_the_unsaved_text(self):
        self.start(KERNEL)
        self.write_kernel("result[0] = asfloat(asuint(start) ^ 424242);")
        self.assertIn("424242", self.client.reply_to(self.job("compile", target="ir"))["result"]["code"])

    def test_generated_code_of_a_derivative_needs_no_kernel(self):
        self.start("""
            struct Fixed { float gain; [Differentiable] float apply(float x) { return exp(gain * x); } }
            struct Learnt : IDifferentiable { float gain; [Differentiable] float apply(float x) { return exp(gain * x); } }
            [Differentiable]
            void mixed(inout float2 a, int n, out float b, out int c, StructuredBuffer<float> d) { b = exp(a.x * d[n]); c = n; }
            """)
        for name in ("Fixed.apply", "Learnt.apply", "mixed"):
            reply = self.client.reply_to(self.job("compile", target="spirv-asm", function=name))
            self.assertRegex(reply.get("result", {}).get("code", ""), "(?s)_backward.*Exp", reply)

    def test_a_run_returns_what_it_printed_and_its_faults(self):
        self.start(KERNEL)
        self.write_kernel('printf("at %d", 7); result[int(start) + 5] = 1;')
        result = self.client.reply_to(self.job("run"))["result"]
        self.assertEqual(result["log"], "at 7")
        self.assertEqual([(d["code"], d["range"]["start"]["line"]) for d in result["diagnostics"]], [("E92021", 10)])

    def test_the_page_marks_what_changed_and_keeps_source_as_text(self):
        self.start(KERNEL)
        before = self.client.reply_to(self.job("checkpoints"))["result"]
        self.document.edit((4, 0), (6, 0), "float grow(float x) { // <img src=x>\nfor (int i = 0; i < 30; i++)\n")
        page = self.client.reply_to(self.job("checkpoints", format="html", since=before))["result"]["html"]
        self.assertIn('<span class="less">−40 B</span>', page)
        self.assertIn("&lt;img src=x&gt;", page)
        self.assertNotIn("<img", page)
        beside = before | {"compiler": "slangc"}
        page = self.client.reply_to(self.job("checkpoints", format="html", beside=beside))["result"]["html"]
        self.assertIn(f"slangc stores {before['contexts'][0]['bytes']} B", page)

    def test_the_configuration_is_reported_and_switched(self):
        self.start("""
            //- main.slang
            static const int size = SIZE;
            //- patois.json
            {"configurations": {"bare": {}, "sized": {"defines": {"SIZE": 2}}}}
            """)
        project = self.client.reply_to(self.job("project"))["result"]
        self.assertEqual((project["configurations"], project["configuration"]), (["bare", "sized"], "bare"))
        self.assertEqual(self.errors(), [(1, "E30015")])
        self.client.send(
            method="workspace/didChangeConfiguration", params={"settings": {"patois": {"configuration": "sized"}}}
        )
        self.published(wanted=lambda diagnostics: not diagnostics)
        self.assertEqual(self.client.reply_to(self.job("project"))["result"]["configuration"], "sized")

    def test_a_job_file_has_diagnostics_and_a_lens(self):
        self.start("""
            //- copy.job.json
            {"source": "copy.slang", "data": {"a": {"type": "int", "value": 4}, "b": {"like": "a"}}, "outputs": ["b"],
             "tasks": [
              {"kernel": "copy", "threads": 1, "bind": {"from": "b", "to": "a"}}
            ]}
            //- copy.slang
            [numthreads(1, 1, 1)]
            void copy(uniform StructuredBuffer<int> from, uniform RWStructuredBuffer<int> to) { to[0] = from[0]; }
            """)
        self.assertEqual(self.errors(), [(3, "E92030")])
        self.document.edit((2, 0), (3, 0), '{"kernel": "copy", "threads": 1, "bind": {"from": "a", "to": "b"}}\n')
        self.assertEqual(self.errors(), [])
        (lens,) = self.ask("codeLens")
        self.assertEqual(self.client.ask("workspace/executeCommand", lens["command"])["outputs"], {"b": [4]})

    def test_what_a_job_logs_arrives_as_progress(self):
        self.start("""
            //- log.job.json
            {"source": "k.slang", "data": {"a": {"type": "float", "value": "NaN"}},
             "tasks": [{"repeat": 2000000000, "tasks": [{"log": "a", "every": 1000}]}]}
            //- k.slang
            void unused() {}
            """)
        running = self.job("run", workDoneToken="train")
        report = self.client.wait_for(lambda m: m.get("method") == "$/progress" and "logged" in m["params"]["value"])
        self.assertEqual(report["params"]["value"]["logged"][0], {"name": "a", "step": 0, "value": "NaN"})
        self.client.send(method="$/cancelRequest", params={"id": running})
        self.assertEqual(self.client.reply_to(running)["error"]["code"], -32800)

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
