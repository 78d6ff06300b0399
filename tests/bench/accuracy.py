#!/usr/bin/env python3
"""Measures the greatest error of each function of floats, against the function of doubles.

    accuracy.py --patois EXE --device cuda [--fast] [--stride N]

It tries every Nth float of each range. The error is in units in the last place of the true result, or of 1 where that
is less and the row says "absolute".
"""

import argparse
import json
import struct
import subprocess
import tempfile
from pathlib import Path

LARGEST = 3.4028234e38
# An expression of x and of y, a scrambled x; the range of their sizes; whether fast math bounds only the absolute error.
FUNCTIONS = [
    ("T(1) / x", 0, LARGEST, False),
    ("x / y", 0, LARGEST, False),
    ("x / T(3)", 0, LARGEST, False),
    ("sqrt(abs(x))", 0, LARGEST, False),
    ("rsqrt(abs(x))", 0, LARGEST, False),
    ("sin(x)", 0, 3.1416, True),
    ("cos(x)", 0, 3.1416, True),
    ("sin(x)", 0, 100, True),
    ("cos(x)", 0, 100, True),
    ("sin(x)", 100, 1e6, True),
    ("cos(x)", 100, 1e6, True),
    ("exp(x)", 0, 10, False),
    ("exp(x)", 0, 87, False),
    ("log(abs(x))", 0, LARGEST, True),
    ("pow(x, T(5))", 0, LARGEST, False),
    ("pow(abs(x), T(2.2f))", 1e-3, 1e3, False),
    ("tanh(x)", 0, LARGEST, True),
    ("cosh(x)", 0, 10, False),
]
THREADS = 1 << 16
KERNEL = """RWStructuredBuffer<uint> worst;
uniform uint first, last, stride;
uniform bool isAbsolute, onlyNormal;
T f<T : __BuiltinFloatingPointType>(T x, T y) { return %s; }
bool isNormal(double x) { return abs(x) >= 0x1p-125 && abs(x) <= 0x1p125; }
[shader("compute")] [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID)
{
    float most = 0;
    for (uint64_t bits = first + uint64_t(id / 2) * stride; bits <= last; bits += uint64_t(%d) * stride)
    {
        float x = asfloat(uint(bits) | id << 31), y = asfloat(uint(bits) * 2654435761u + id);
        double wanted = f(double(x), double(y)), got = f(x, y);
        if (isnan(wanted) && isnan(got) || isinf(got) && float(wanted) == got) continue;
        if (onlyNormal && !(isNormal(double(x)) && isNormal(double(y)) && isNormal(wanted))) continue;
        float size = max(abs(float(wanted)), isAbsolute ? 1.0 : 0x1p-126);
        double error = abs(got - wanted) / (asfloat(asuint(size) & 0x7F800000) * 0x1p-23L);
        bool hasWrongSign = !onlyNormal && (asint(float(got)) ^ asint(float(wanted))) < 0;
        most = max(most, isnan(error) || hasWrongSign ? 1e30 : float(error));
    }
    InterlockedMax(worst[0], asuint(most));
}"""


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<f", number), "little")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--patois", required=True)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--fast", action="store_true", help="-fp-mode fast, on normal numbers only")
    parser.add_argument("--stride", type=int, default=1)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "accuracy.slang"
        for expression, least, most, is_absolute in FUNCTIONS:
            source.write_text(KERNEL % (expression, THREADS // 2))
            values = {"worst": [0], "first": bits_of(least), "last": bits_of(most), "stride": options.stride}
            values |= {"isAbsolute": options.fast and is_absolute, "onlyNormal": options.fast}
            command = [options.patois, "run", source, "--device", options.device, "--groups", f"{THREADS // 64},1,1"]
            command += [f"--bind={name}={json.dumps(value)}" for name, value in values.items()]
            command += ["-fp-mode", "fast" if options.fast else "default", "--print", "json"]
            [worst] = json.loads(subprocess.check_output(command))["outputs"]["worst"]
            [error] = struct.unpack("<f", worst.to_bytes(4, "little"))
            kind = ", absolute" if values["isAbsolute"] else ""
            print(f"{expression} from {least:g} to {most:g}: {error:.4g}{kind}", flush=True)


if __name__ == "__main__":
    main()
