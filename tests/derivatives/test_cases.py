"""Each program in cases/ gives the numbers of its RESULTS line."""

import re
from pathlib import Path

from harness import PLANS, SlangTest, kernel


class Cases(SlangTest):
    def test_results(self):
        paths = [path for path in sorted(Path("cases").glob("*.slang")) if "computeMain" in path.read_text()]
        self.assertGreater(len(paths), 30)
        for index, path in enumerate(paths):
            expected = [float(word) for word in path.read_text().split("// RESULTS:")[1].split()]
            # The generated programs are long, so they take the plans in turn.
            for plan in [PLANS[index % len(PLANS)]] if path.name.startswith("generated") else PLANS:
                with self.subTest(case=path.name, plan=plan):
                    for got, wanted in zip(self.results(path, "--checkpoints", plan), expected, strict=True):
                        self.assertAlmostEqual(got, wanted, delta=2e-4 * max(1, abs(wanted)))

    def test_mixes_agree_with_finite_differences(self):
        source = Path("cases/mixes.slang").read_text()
        names = re.findall(r"(?m)^\[Differentiable\] float (\w+)\(float x, float y\)", source)
        self.assertGreater(len(names), 15)
        body = "let x = 0.43 + float(results[0]); let y = -0.61; var a = diffPair(x); var b = diffPair(y);"
        for index, name in enumerate(names):
            body += f"""bwd_diff({name})(a, b, 1.0); results[{3 * index}] = a.d + 0.5 * b.d;
                results[{3 * index + 1}] = fwd_diff({name})(diffPair(x, 1.0), diffPair(y, 0.5)).d;
                results[{3 * index + 2}] = ({name}(x + 0.002, y + 0.001) - {name}(x - 0.002, y - 0.001)) / 0.004;"""
        for plan in PLANS:
            results = self.results(source + kernel(body, 3 * len(names)), "--checkpoints", plan, "-O0")
            for index, name in enumerate(names):
                reverse, forward, differences = results[3 * index : 3 * index + 3]
                with self.subTest(function=name, plan=plan):
                    self.assertAlmostEqual(reverse, forward, delta=1e-4 * (1 + abs(forward)))
                    self.assertAlmostEqual(forward, differences, delta=5e-3 * (1 + abs(forward)))
