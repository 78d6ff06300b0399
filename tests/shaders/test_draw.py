"""Draws a cube with our vertex and fragment shaders, placing its data by the reflection, and holds the pixels against a
ray cast."""

import itertools
import math
import os
import struct
from pathlib import Path

from shader_test import ShaderTest

SIZE, TEXELS, SCALE, AMBIENT = 96, 4, 0.5, 0.15
LIGHTS = [((0, 0, -1), 1, (0.6, 0.5, 0.4)), ((0, 0, -1), 0, (9, 9, 9)), ((0.6, -0.8, 0), 1, (0.1, 0.2, 0.4))]
YAW, PITCH = 0.6, 0.45
ROTATION = [
    [math.cos(YAW), 0, math.sin(YAW)],
    [math.sin(PITCH) * math.sin(YAW), math.cos(PITCH), -math.sin(PITCH) * math.cos(YAW)],
    [-math.cos(PITCH) * math.sin(YAW), math.sin(PITCH), math.cos(PITCH) * math.cos(YAW)],
]
FACES = list(itertools.product(range(3), (-1, 1)))


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def texel(column, row):
    return 60 + 60 * column, 240 - 50 * row, 255 * ((column + row) % 2), 0 if (column, row) == (1, 2) else 255


def on_face(axis, side, u, v):
    point = [0, 0, 0]
    point[axis], point[(axis + 1) % 3], point[(axis + 2) % 3] = side, side * u, v
    return point


def vertices():
    for (axis, side), (u, v) in itertools.product(FACES, [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]):
        yield struct.pack("8f", *on_face(axis, side, u, v), *on_face(axis, side, 0, 0), (u + 1) / 2, (v + 1) / 2)


def cast(x, y):
    """The colour that a pixel shows, or None near the edge of a texel, where rounding decides."""
    columns = list(zip(*ROTATION, strict=True))
    origin = [dot(column, [((at + 0.5) * 2 / SIZE - 1) / SCALE for at in (x, y)] + [0]) for column in columns]
    for axis, side in FACES:
        normal = [side * row[axis] for row in ROTATION]
        distance = (side - origin[axis]) / ROTATION[2][axis]
        hit = [start + distance * step for start, step in zip(origin, ROTATION[2], strict=True)]
        place = [TEXELS * (at + 1) / 2 for at in (side * hit[(axis + 1) % 3], hit[(axis + 2) % 3])]
        if normal[2] > 0 or not all(-0.02 < at < TEXELS + 0.02 for at in place):
            continue
        if any(abs(at - round(at)) < 0.02 for at in place):
            return None
        *albedo, alpha = texel(*map(int, place))
        light = [AMBIENT + sum(on * c[i] * max(dot(normal, to), 0) for to, on, c in LIGHTS) for i in range(3)]
        return [min(255, a * b) for a, b in zip(albedo, light, strict=True)] + [255] if alpha else [0] * 4
    return [0] * 4


class DrawTest(ShaderTest):
    def test_a_textured_lit_cube(self):
        self.compile(Path("mesh.slang").read_text(encoding="utf-8"))
        block = self.reflection["parameters"][0]["type"]
        fields = {field["name"]: field for field in block["elementType"]["fields"]}
        uniforms = bytearray(512)

        def put(offset, layout, *values):
            struct.pack_into(layout, uniforms, offset, *values)

        offsets = {name: field["binding"].get("offset") for name, field in fields.items()}
        put(offsets["ambient"], "f", AMBIENT)
        for i in range(3):
            put(
                offsets["objectToClip"] + 16 * i,
                "3f",
                SCALE * ROTATION[0][i],
                SCALE * ROTATION[1][i],
                0.2 * ROTATION[2][i],
            )
            put(offsets["objectToWorld"] + 16 * i, "3f", *ROTATION[i])
        put(offsets["objectToClip"] + 48, "4f", 0, 0, 0.5, 1)
        lights = fields["lights"]["type"]
        for i, (direction, on, color) in enumerate(LIGHTS):
            parts = zip(lights["elementType"]["fields"], ("3f", "I", "3f"), (direction, [on], color), strict=True)
            for field, layout, values in parts:
                put(offsets["lights"] + i * lights["uniformStride"] + field["binding"]["offset"], layout, *values)

        (self.root / "uniforms").write_bytes(uniforms)
        (self.root / "vertices").write_bytes(b"".join(vertices()))
        (self.root / "texels").write_bytes(bytes(c for y in range(TEXELS) for x in range(TEXELS) for c in texel(x, y)))
        slots = [block["containerVarLayout"]["bindings"][0], fields["albedo"]["binding"], fields["nearest"]["binding"]]
        self.call(os.environ["DRAW"], SIZE, TEXELS, *(slot["index"] for slot in slots))

        pixels = (self.root / "pixels").read_bytes()
        colors = set()
        for y, x in itertools.product(range(SIZE), repeat=2):
            if expected := cast(x, y):
                actual = list(pixels[4 * (y * SIZE + x) :][:4])
                self.assertLessEqual(max(abs(a - e) for a, e in zip(actual, expected, strict=True)), 1, (x, y, actual))
                colors.add(tuple(actual))
        # Three faces of 15 texels each, and the background.
        self.assertEqual(len(colors), 46)
