"""The grammar's folder alone, through its C and Node bindings."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from test_install import output

ROOT = Path(__file__).resolve().parents[2]
TREE = "(source_file (variable_declaration type: (identifier) (declarator name: (identifier))))"
PROGRAM = r"""
#include <stdio.h>
#include <tree_sitter/api.h>
#include <tree_sitter/tree-sitter-slang.h>
int main(void) {
  TSParser* parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_slang());
  printf("%s", ts_node_string(ts_tree_root_node(ts_parser_parse_string(parser, NULL, "int x;", 6))));
}
"""


class Bindings(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.grammar = shutil.copytree(ROOT / "grammar", self.root / "grammar")

    def test_c(self):
        output(
            "cmake",
            "-S",
            self.grammar,
            "-B",
            "build",
            "--install-prefix",
            self.root,
            "-DCMAKE_INSTALL_LIBDIR=lib",
            cwd=self.root,
        )
        output("cmake", "--build", "build", "--target", "install", cwd=self.root)
        (self.root / "main.c").write_text(PROGRAM)
        output(os.environ["CC"], "main.c", "-Iinclude", "-Llib", "-ltree-sitter-slang", "-ltree-sitter", cwd=self.root)
        self.assertEqual(output(self.root / "a.out", env={"LD_LIBRARY_PATH": str(self.root / "lib")}), TREE)

    def test_the_scanner_calls_only_what_webassembly_parsers_have(self):
        output(os.environ["CC"], "-c", "-fno-stack-protector", "src/scanner.c", cwd=self.grammar)
        called = set(output("nm", "--undefined-only", "--format=just-symbols", "scanner.o", cwd=self.grammar).split())
        self.assertIn("strcmp", called)
        self.assertLessEqual(called, {"memchr", "memcmp", "memcpy", "memset", "strcmp", "strlen", "strncmp"})

    def test_node(self):
        # With the headers of the installed Node, so that nothing is downloaded.
        prefix = Path(output("node", "-p", "process.execPath").strip()).parents[1]
        environment = os.environ | {"npm_config_nodedir": str(prefix), "npm_config_ignore_scripts": "false"}
        output("npm", "install", "--offline", "--omit=peer", cwd=self.grammar, env=environment)
        script = (
            "p = new (require('tree-sitter')); p.setLanguage(require(process.argv[1])); p.parse('int x;').rootNode + ''"
        )
        self.assertEqual(output("node", "-p", script, self.grammar, cwd=ROOT).strip(), TREE)
