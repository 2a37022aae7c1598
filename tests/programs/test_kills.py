"""Kills an edit script at random moments. TERRELLA_KILLS says how many times; the full test is 200."""

import os
import random
import shutil
import subprocess
import time

from program import KINDS, ProgramTest

KILLS = int(os.environ.get("TERRELLA_KILLS", "10"))


def make_script(choose):
    lines = []
    for _ in range(600):
        tool = choose.choice(["dig", "dig", "build", "paint", "smooth", "flatten"])
        size = 22 if choose.random() < 0.02 else choose.uniform(1, 6)
        place = f"{choose.uniform(75, 90):.3f},{choose.uniform(-180, 180):.3f}"
        lines.append(f"{tool} --at {place} --size {size:.2f} --shape {choose.choice(['sphere', 'box', 'cylinder'])}\n")
    return lines


class Kills(ProgramTest):
    def fresh(self, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        (self.folder / name).mkdir()
        return shutil.copy(self.folder / "blank", self.folder / name / "w")

    def test_a_killed_script_leaves_a_prefix_that_holds_all_it_reported(self):
        choose = random.Random(1)
        for kind in KINDS:
            lines = make_script(choose)
            (self.folder / "script").write_text("".join(lines))
            (self.folder / "blank").unlink(missing_ok=True)
            self.succeeds("new", "blank", "--terrain", kind, "--seed", 7, "--radius", 425)
            began = time.monotonic()
            self.succeeds("edit", self.fresh("whole"), "--script", "script")
            duration = time.monotonic() - began

            survivors = []
            for kill in range(KILLS // len(KINDS)):
                world = self.fresh("killed")
                heard = ""
                if kill % 2 == 0:
                    # Part of the script is saved, more is on its way, and the rest never comes, on any machine.
                    process = self.start("edit", world, "--script", "-", stdin=subprocess.PIPE)
                    saved, sent = sorted(choose.sample(range(1, len(lines)), 2))
                    print(*lines[:saved], sep="", end="", file=process.stdin, flush=True)
                    while heard != f"saved {saved}\n":
                        heard = process.stdout.readline()
                        self.assertTrue(heard)
                    print(*lines[saved:sent], sep="", end="", file=process.stdin, flush=True)
                    time.sleep(choose.uniform(0, duration) * (sent - saved) / len(lines) if kill % 4 else 0)
                else:
                    process = self.start("edit", world, "--script", "script")
                    time.sleep(choose.uniform(0, duration))
                process.kill()
                reported = [int(line.split()[1]) for line in (heard + process.stdout.read()).splitlines()]
                process.wait()
                self.succeeds("check", world)
                info = self.json("info", world)
                self.assertGreaterEqual(info["edits"], max(reported, default=0))
                survivors.append((info["edits"], info["content_hash"]))

            clean, done = self.fresh("clean"), 0
            for edits, content_hash in sorted(survivors):
                self.succeeds("edit", clean, "--script", "-", input="".join(lines[done:edits]))
                self.assertEqual(self.json("info", clean)["content_hash"], content_hash)
                done = edits
            self.assertTrue(any(0 < edits < len(lines) for edits, _ in survivors))
