"""Each program in cases/ gives the numbers of its RESULTS line."""

from pathlib import Path

from harness import PLANS, SlangTest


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
