"""Runs the examples, as scripts/examples has built them, and checks that the docs quote them truly."""

import os
import re
import subprocess
from pathlib import Path

from program import KINDS
from window import WindowTest

ROOT = Path(__file__).parents[2]


def example(name, program=None):
    return Path(os.environ["TERRELLA_EXAMPLES"]) / name / (program or name)


class Examples(WindowTest):
    def test_headless_gets_its_meshes(self):
        self.succeeds(program=example("headless"))

    def test_an_arena_match_has_a_winner_and_one_terrain(self):
        for kind in KINDS:
            result = self.succeeds(kind, program=example("arena", "arena-match"))
            self.assertRegex(result.stdout, "won after .* on 16 clients match")

    def test_shepherd_can_be_won(self):
        self.assertIn("won in", self.succeeds(program=example("shepherd", "shepherd-solution")).stdout)

    def test_each_game_opens_a_window_with_a_picture(self):
        for name in ("hello", "arena", "shepherd", "moor"):
            game = self.open_window(program=example(name))
            self.eventually(name, lambda: len(set(self.screen())) > 30)
            self.stop(game)

    def test_the_tutorials_game_serves_and_is_joined(self):
        server, address = self.serve("--serve", program=example("gold-rush"))
        game = self.open_window("--connect", address, "--name", "ada", program=example("gold-rush"))
        self.assertEqual(self.ask(server, "list"), "1 player\n")
        self.stop(game)
        other = [example("arena"), "--connect", address, "--size", "320x240"]
        refused = subprocess.run(other, env=self.env, capture_output=True, text=True)
        self.assertEqual(refused.returncode, 1)
        self.assertIn("the server plays 'gold-rush', not 'arena'", refused.stderr)

    def test_a_games_own_names_do_not_clash_with_ours(self):
        names = """Animation Button Camera Cell Chest Collider Command Door Entity Health Image Inventory Item Label
            Light Mesh Orientation Parent Piece Recipe Rider Screen Slot Sound Texture Transform Vehicle""".split()
        headers = "".join(path.read_text() for path in ROOT.glob("include/terrella/*/*.hpp"))
        declared = re.findall(r"^(?:struct|class|enum class|using) (\w+)", headers, re.MULTILINE)
        self.assertIn("AttachedTo", declared)
        self.assertEqual(set(names) & set(declared), set())

    def test_the_code_in_the_docs_is_code_that_was_compiled(self):
        def squeezed(text):
            return re.sub(r"\s+", " ", text).strip()

        compiled = [squeezed(path.read_text()) for path in ROOT.glob("examples/*/*") if path.is_file()]
        for page in ("README.md", "docs/tutorial.md", "docs/library.md", "docs/generation.md"):
            blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
            self.assertTrue(blocks, page)
            for block in blocks:
                self.assertTrue(any(squeezed(block) in source for source in compiled), block)
        self.assertLessEqual(len((ROOT / "examples/hello/main.cpp").read_text().splitlines()), 15)
