"""The commands that make, change and look after world files."""

import os
import re
import resource
import shutil
import sqlite3
import subprocess

from program import KINDS, ProgramTest

CLEAN_SCRIPT = "dig --at -10,20 --size 3\nbuild --at 5,6,9 --size 2 --shape box --material brick\n"


class Worlds(ProgramTest):
    def new(self, name="w", kind="hex"):
        return self.json("new", name, "--terrain", kind, "--seed", 7, "--radius", 425)

    def test_edits_are_counted_undone_and_redone(self):
        for kind in KINDS:
            first = self.new(kind, kind)
            self.assertEqual(first, self.json("info", "--terrain", kind, "--seed", 7, "--radius", 425))
            ground = self.json("probe", kind, "--at", "45,0")["ground_height"]
            dug = self.json("edit", kind, "dig", "--at", "45,0", "--size", 5)
            self.assertGreater(sum(dug["removed"].values()), 150)
            self.assertEqual(dug["added"], {})
            self.assertAlmostEqual(self.json("probe", kind, "--at", "45,0")["ground_height"], ground - 5, delta=0.7)
            built = self.json("edit", kind, "BUILD", "--at", "45,0", "--size", 1, "--material", "Gold")
            self.assertEqual((list(built["added"]), built["edits"]), (["gold"], 2))
            self.assertEqual(self.json("undo", kind)["content_hash"], dug["content_hash"])
            self.assertEqual(self.json("undo", kind, "-n", 5)["undone"], 1)
            self.assertEqual(self.json("info", kind), first)
            self.fails(1, "nothing to undo", "undo", kind)
            self.assertEqual(self.json("redo", kind, "-n", 2)["content_hash"], built["content_hash"])
            self.assertTrue(self.json("check", kind)["ok"])

    def test_a_brush_has_sides_and_a_turn_and_a_place_may_be_as_the_hud_prints_it(self):
        for kind in KINDS:
            self.json("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 3400)
            wall = ("edit", kind, "build", "--at", "0° S  0° W  3 m", "--shape", "box")
            self.succeeds(*wall, "--sides", "40,3,6", "--turn", 45)
            # The wall's east end has swung to the south. 0.2° is 12 m.
            self.assertAlmostEqual(self.json("probe", kind, "--at", "0.2 S 0.2 E")["ground_height"], 6, delta=0.3)
            self.assertAlmostEqual(self.json("probe", kind, "--at", "0.2 N 0.2 E")["ground_height"], 0, delta=0.3)
            line = "dig --at 0 N 0 E 3 --shape box --sides 44, 7, 6 --turn 45"
            self.succeeds("edit", kind, "--script", "-", input=line)
            self.assertAlmostEqual(self.json("probe", kind, "--at", "0.2 S 0.2 E")["ground_height"], 0, delta=0.3)
        self.fails(2, "not both", *wall, "--sides", "1,1,1", "--size", 1)
        for sides in ("1,2", "1,0,1", "1,1,999", "1,a,1"):
            self.fails(2, "--sides", *wall, "--sides", sides)

    def test_a_pit_dug_inland_stays_dry(self):
        for kind in KINDS:
            self.new(kind, kind)
            height = self.json("probe", kind, "--at", "45,0")["ground_height"]
            self.assertGreater(height, 2)
            self.succeeds("edit", kind, "dig", "--at", "45,0", "--size", height + 10)
            pit = self.json("probe", kind, "--at", "45,0")
            self.assertLess(pit["ground_height"], -5)
            self.assertFalse(pit["under_water"])

    def test_scripts_are_read_as_people_save_them(self):
        self.new("clean")
        piped = self.succeeds("edit", "clean", "--script", "-", input=CLEAN_SCRIPT)
        self.assertEqual(piped.stdout.splitlines()[-1], "saved 2")
        typed = "# Mine\r\n\r\n  DIG\t--AT \u221210, 20 --size=3 # pit\r\nBuild --at '5,6,9' --size 2 --shape Box "
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.new(encoding)
            (self.folder / "s").write_bytes((typed + "--material BRICK").encode(encoding))
            self.assertEqual(self.succeeds("edit", encoding, "--script", "s").stdout.splitlines()[-1], "saved 2")
            self.assertEqual(self.json("info", encoding), self.json("info", "clean"))

    def test_a_bad_line_is_told_by_its_number_and_a_bad_file_changes_nothing(self):
        first = self.new()
        for line, cause in [
            ("dug --at 0,0 --size 1", "use dig, build, paint, smooth, flatten, pour or drain"),
            ("dig --at 0,0", "--size is missing"),
            ("dig --at 0,0 --sise 1", "did you mean --size?"),
            ("dig --at 0,0 --size 1e9", "at most 128"),
            ("dig --at 0,0 --size 1,5", "not a finite number"),
            ("dig --at 0,0 --size 1 --size 2", "given twice"),
            ("build --at 0,0 --size 1 --material air", "use stone, dirt"),
            ("x" * 70_000, "longer than"),
        ]:
            (self.folder / "s").write_text(CLEAN_SCRIPT + "\n" + line)
            self.assertIn("s: line 4: ", self.fails(2, cause, "edit", "w", "--script", "s").stderr)
        self.assertEqual(self.json("info", "w"), first)
        piped = self.fails(2, "standard input: line 3", "edit", "w", "--script", "-", input=CLEAN_SCRIPT + "oops\n")
        self.assertEqual((piped.stdout.splitlines()[-1], self.json("info", "w")["edits"]), ("saved 2", 2))

    def test_readers_work_beside_a_writer_and_a_second_writer_is_refused(self):
        self.new()
        writer = self.start_writer()
        self.fails(1, "w: is in use", "undo", "w")
        self.assertEqual(self.json("backup", "w", "copy"), self.json("info", "w"))
        self.assertTrue(self.json("check", "copy")["ok"])
        self.succeeds("export", "w", "--level", 3, "-o", "w.ply")
        writer.stdin.close()
        self.assertEqual(writer.wait(), 0)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["copy", "w", "w.ply"])

    def start_writer(self):
        writer = self.start("edit", "w", "--script", "-", stdin=subprocess.PIPE)
        writer.stdin.write(CLEAN_SCRIPT)
        writer.stdin.flush()
        while writer.stdout.readline() != "saved 2\n":
            self.assertIsNone(writer.poll())
        return writer

    def obey_permissions(self):
        if os.geteuid() == 0:
            self.launcher = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]

    def test_a_second_writer_is_refused_under_another_name(self):
        self.new()
        os.link(self.folder / "w", self.folder / "other")
        writer = self.start_writer()
        self.fails(1, "other: is in use", "edit", "other", "dig", "--at", "0,0", "--size", 2)
        writer.stdin.close()
        self.assertEqual(writer.wait(), 0)
        self.assertEqual(self.json("edit", "other", "dig", "--at", "0,0", "--size", 2)["edits"], 3)

    def test_reading_a_read_only_world_leaves_nothing_beside_it(self):
        first = self.new()
        self.obey_permissions()
        (self.folder / "w").chmod(0o444)
        self.assertEqual(self.json("info", "w"), first)
        self.fails(1, "read-only", "edit", "w", "dig", "--at", "0,0", "--size", 2)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["w"])
        (self.folder / "w").chmod(0o644)
        # Older releases did leave these.
        for name in ("w-wal", "w-shm"):
            (self.folder / name).touch(0o444)
        self.assertEqual(self.json("edit", "w", "dig", "--at", "0,0", "--size", 2)["edits"], 1)

    def test_a_world_and_its_log_are_read_where_nothing_can_be_written(self):
        self.new()
        self.start_writer()
        expected = self.json("info", "w")
        self.obey_permissions()
        for file_mode, folder_mode in [(0o644, 0o555), (0o444, 0o555), (0o444, 0o755)]:
            shelf = self.folder / f"{file_mode}-{folder_mode}"
            shelf.mkdir()
            for name in ("w", "w-wal"):
                os.chmod(shutil.copy(self.folder / name, shelf), file_mode)
            shelf.chmod(folder_mode)
            self.assertEqual(self.json("info", shelf / "w"), expected)
            self.assertEqual(self.json("backup", shelf / "w", f"{shelf}-copy"), expected)
            self.assertTrue(self.json("check", shelf / "w")["ok"])
            self.assertEqual(sorted(path.name for path in shelf.iterdir()), ["w", "w-wal"])
            shelf.chmod(0o755)

    def test_the_largest_size_is_accepted_as_it_is_printed(self):
        for radius in (425, 100):
            self.succeeds("new", radius, "--preset", "void", "--radius", radius)
            refusal = self.fails(2, "at most", "edit", radius, "dig", "--at", "0,0,9000", "--size", 999).stderr
            self.succeeds("edit", radius, "dig", "--at", "0,0,9000", "--size", re.search(r"most (\S+)", refusal)[1])

    def test_check_finds_what_would_stop_an_edit_or_a_server(self):
        self.new()
        good = (self.folder / "w").read_bytes()
        for at, cause in [
            (good.index(b"cells_before"), "its table 'strokes' is damaged"),
            (good.index(b"author TEXT") - 13, "its table 'journal' is damaged"),
            (18, "its header is damaged"),
        ]:
            self.write(good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :], "w")
            self.fails(1, cause, "check", "w")
        database = sqlite3.connect(self.folder / self.write(good, "w"), isolation_level=None)
        database.execute("CREATE TABLE mine (x)")
        self.succeeds("check", "w")
        database.execute("INSERT INTO notes VALUES ('region/home', '1 2')")
        database.close()
        self.fails(1, "'region/home' is damaged", "check", "w")

    def test_no_command_overwrites_a_world(self):
        first = self.new("w.png")
        self.new()
        self.fails(1, "never overwritten", "new", "w.png", "--seed", 1)
        self.fails(1, "never overwritten", "backup", "w", "w.png")
        self.fails(1, "never overwritten", "map", "w", "-o", "w.png")
        self.assertEqual(self.json("info", "w.png"), first)

    def test_check_names_the_damage(self):
        self.new()
        self.succeeds("edit", "w", "dig", "--at", "0,0", "--size", 0.1)
        database = sqlite3.connect(self.folder / "w", isolation_level=None)
        database.execute("UPDATE chunks SET checksum = 1 WHERE level = 0")
        database.close()
        self.fails(1, "level 0 is damaged", "check", "w")
        self.fails(1, "level 0 is damaged", "probe", "w", "--at", "0,0")

    def test_an_edit_that_cannot_be_written_is_retried_until_it_can(self):
        self.new()

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))

        process = self.start("edit", "w", "dig", "--at", "0,0", "--size", 60, stderr=subprocess.PIPE, preexec_fn=limit)
        self.assertIn("trying again", process.stderr.readline())
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        self.assertEqual(process.wait(), 0)
        self.assertEqual(self.json("info", "w")["edits"], 1)
        self.succeeds("check", "w")
