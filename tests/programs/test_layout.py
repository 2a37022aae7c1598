"""The check of the include graph, on a copy of the docs with a few files of its own."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


class Layout(unittest.TestCase):
    def complaint(self, path, header):
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            (root / "docs").mkdir()
            shutil.copy(CHECKOUT / "docs/architecture.md", root / "docs")
            (root / path).parent.mkdir(parents=True)
            (root / path).write_text(f"#include {header}\n")
            command = [sys.executable, CHECKOUT / "scripts/check_layout.py", root]
            result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr

    def test_what_keeps_to_the_order_passes(self):
        self.assertEqual(self.complaint("src/world/a.cpp", '"store/saver.hpp"'), "")
        self.assertEqual(self.complaint("src/base/os/a.cpp", "<unistd.h>"), "")
        self.assertEqual(self.complaint("apps/terrella/bot_commands.cpp", '"session/bot.hpp"'), "")

    def test_each_way_of_breaking_it_is_named(self):
        for path, header, words in (
            ("src/store/sqlite/a.cpp", '"world/autosave.hpp"', "store comes before world"),
            ("src/store/a.hpp", "<terrella/world/world.hpp>", "store comes before world"),
            ("include/terrella/core/a.hpp", "<terrella/game/game.hpp>", "base comes before game"),
            ("include/terrella/game/a.hpp", '"base/text.hpp"', "cannot include a private one"),
            ("src/net/a.cpp", "<sys/socket.h>", "belong in src/base/os"),
            ("apps/terrella/a.cpp", '"session/bot.hpp"', "should use the public API"),
            ("src/utils/a.cpp", "<vector>", "is in no module"),
        ):
            self.assertIn(words, self.complaint(path, header))
