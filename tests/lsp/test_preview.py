"""`patois/preview`: frames from one worker, until the source changes."""

import struct

from fixture import ServerTest

SHADER = """uniform float time;
uniform float2 iResolution;
uniform float3 mouse;
uniform float gain;
[shader("fragment")] float4 paint(float2 uv : TEXCOORD) : SV_Target {
    return float4(gain * gain * uv.x, time, mouse.y, iResolution.x);
}
"""


class Preview(ServerTest):
    def request(self, **inputs):
        common = {"textDocument": {"uri": self.document.uri}, "size": [2, 1], "output": str(self.root / "frame.npy")}
        return self.client.request("patois/preview", common | inputs)

    def frame(self, **inputs):
        """The result, and the first pixel."""
        result = self.client.reply_to(self.request(**inputs))["result"]
        return result, struct.unpack("8f", (self.root / "frame.npy").read_bytes()[-32:])[:4]

    def write_body(self, body):
        self.document.edit((5, 0), (6, 0), body + "\n")

    def test_inputs_change_the_frame_without_compiling(self):
        self.start(SHADER)
        first, pixel = self.frame(time=3, pointer=[0, 5, 1], values={"gain": [2], "gone": [1]})
        self.assertEqual(pixel, (1, 3, 5, 2))
        roles = {each["path"]: each["role"] for each in first["uniforms"]}
        self.assertEqual(roles, {"time": "time", "iResolution": "resolution", "mouse": "pointer", "gain": ""})

        second, pixel = self.frame(time=4, values={"gain": [4]})
        self.assertEqual(pixel, (4, 4, 0, 2))
        self.assertEqual(second["compileMs"], first["compileMs"])
        self.assertEqual(self.frame(values={"gain": [3]}, derivative="gain")[1], (1.5, 0, 0, 0))

    def test_it_follows_unsaved_edits_and_recovers_from_an_error(self):
        self.start(SHADER)
        self.frame()
        self.write_body("return absent;")
        self.assertRegex(self.client.reply_to(self.request())["error"]["message"], r":6: cannot find 'absent'")
        self.write_body("return 7;")
        self.assertEqual(self.frame()[1], (7, 7, 7, 7))

    def test_it_starts_again_after_it_was_ended(self):
        self.start(SHADER)
        for value in range(3):
            self.write_body(f"return {value};")
            self.assertEqual(self.frame()[1], (value,) * 4)
            self.client.reply_to(self.client.request("patois/endPreview", {}))

    def test_a_frame_that_takes_long_gives_way_to_an_edit_or_is_cancelled(self):
        self.start(SHADER)
        endless = "float x = uv.x; while (gain > 0) x = sin(x) + time; return x;"
        self.write_body(endless)
        cancelled = self.request(size=[2048, 2048])
        self.assertTrue(self.document.hover_names((3, 15), "gain"))
        self.client.send(method="$/cancelRequest", params={"id": cancelled})
        self.assertEqual(self.client.reply_to(cancelled)["error"]["code"], -32800)

        outdated = self.request(size=[2048, 2048])
        self.assertTrue(self.document.hover_names((3, 15), "gain"))
        self.write_body("return 1;")
        mended = self.request()
        self.assertEqual(self.client.reply_to(outdated)["error"]["code"], -32800)
        self.assertEqual(self.client.reply_to(mended)["result"]["entry"], "paint")
