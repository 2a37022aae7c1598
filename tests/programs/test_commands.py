"""The commands that need neither a world file nor a graphics device."""

import json
import math
import subprocess
import sys

from program import EARTH, KINDS, ProgramTest, read_png, share_that_differs

COMMANDS = "play render devices map probe info export mesh new edit import undo redo check backup bots".split()


class Usage(ProgramTest):
    def test_every_command_has_help_with_an_example(self):
        for command in COMMANDS:
            self.assertRegex(self.succeeds(command, "--help").stdout, f"Example:\n *terrella {command} ")

    def test_a_bad_option_gets_one_line_and_status_2(self):
        for cause, line in [
            ("--radius must be from 32 to 10000000, not 0", "info --radius 0"),
            ("--radius: 'NaN' is not a finite number", "info --radius NaN"),
            ("--cell-size must be from 0.25 to 4", "info --radius 32 --cell-size 9"),
            ("--seed: '-1'", "info --seed -1"),
            ("use earthlike, moon, desert, ball, void, continents", "info --preset mars"),
            ("use hex or smooth", "info --terrain cubes"),
            ("latitude must be from -90 to 90, not 91", "probe --at 91,0"),
            ("is not a place", "probe --at 10"),
            ("--at is required", "probe"),
            ("--bogus", "info --bogus"),
            ("did you mean 'render'", "rendr"),
            ("name a command", ""),
            ("must end in .glb, .obj, .ply or .stl", "export -o x.fbx"),
            ("must end in .png", "map -o x.jpg"),
            ("both --at and --extent", "export -o x.ply --extent 10"),
            ("--size: '0x5'", "map -o x.png --size 0x5"),
            ("--threads must be from 1", "map -o x.png --threads 0"),
            ("a world or planet options, not both", "info some.world --seed 1"),
        ]:
            with self.subTest(line):
                self.assertEqual(self.fails(2, cause, *line.split()).stdout, "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_bad_file_gets_one_line_and_status_1(self):
        self.fails(1, "missing/x.png: cannot write", "map", "--seed", 1, "-o", "missing/x.png")
        self.fails(1, "a?b.world: cannot open", "info", "a\nb.world")
        (self.folder / "v.raw").write_bytes(bytes(7))
        self.fails(1, "has 7 bytes, but --dims 2x2x2 needs 8", "mesh", "v.raw", "--dims", "2x2x2", "--iso", 1)

    def test_a_random_seed_is_printed_and_can_be_used_again(self):
        first = self.succeeds("info", "--json")
        self.assertEqual(json.loads(first.stdout), self.json("info", "--seed", first.stderr.split()[1]))


class Planets(ProgramTest):
    def test_info_has_the_contracts_keys(self):
        info = self.json("info", "--terrain", "HEX", "--radius", 100, "--seed", 2**64 - 1)
        self.assertEqual((info["terrain"], info["radius"], info["seed"], info["edits"]), ("hex", 100, 2**64 - 1, 0))
        self.assertAlmostEqual(info["cell_size"], 0.941, places=3)
        self.assertEqual((len(info["content_hash"]), info["format_version"]), (16, 2))

    def test_both_kinds_have_the_same_continents(self):
        wet = set()
        for place in ["90,0", "-90,0", "0,180", "0,-180", "-33.9,18.4", "45,0", "-20,-100", "-.5,-3"]:
            blocks, smooth = (self.json("probe", "--terrain", kind, "--seed", 7, "--at", place) for kind in KINDS)
            self.assertAlmostEqual(blocks["ground_height"], smooth["ground_height"], delta=1.5)
            if abs(smooth["ground_height"]) > 1.5:
                self.assertEqual(blocks["under_water"], smooth["under_water"])
                self.assertEqual(smooth["under_water"], smooth["ground_height"] < 0)
                wet.add(smooth["under_water"])
        self.assertEqual(wet, {True, False})

    def test_a_ball_is_at_sea_level_and_the_void_has_no_ground(self):
        for kind in KINDS:
            ball = self.json("probe", "--terrain", kind, "--preset", "ball", "--radius", EARTH, "--at", "12,34")
            self.assertAlmostEqual(ball["ground_height"], 0, delta=0.03)
            self.assertFalse(ball["under_water"])
            self.assertIsNone(self.json("probe", "--terrain", kind, "--preset", "void", "--at", "0,0")["ground_height"])

    def test_the_map_has_sea_where_probes_find_it(self):
        self.succeeds("map", "--seed", 7, "--size", "72x36", "-o", "map.png")
        width, height, pixels = read_png(self.folder / "map.png")
        self.assertEqual((width, height), (72, 36))
        for x, y in [(i * 7 % 72, 8 + i) for i in range(20)]:
            ground = self.json("probe", "--seed", 7, "--at", f"{87.5 - 5 * y},{5 * x - 177.5}")
            red, _, blue = pixels[3 * (x + y * width) :][:3]
            if abs(ground["ground_height"]) > 15:
                self.assertEqual(blue > red + 40, ground["under_water"])

    def test_the_map_shows_a_large_edit(self):
        self.succeeds("new", "w", "--preset", "ball", "--radius", 100)
        self.succeeds("map", "w", "--size", "64x32", "-o", "before.png")
        self.succeeds("edit", "w", "paint", "--at", "0,90", "--size", 30, "--material", "snow")
        self.succeeds("map", "w", "--size", "64x32", "-o", "after.png")
        before, after = (read_png(self.folder / name)[2] for name in ("before.png", "after.png"))
        self.assertGreater(min(after[3 * (48 + 16 * 64) :][:3]), 200)
        self.assertLess(share_that_differs(before, after), 0.03)

    def test_the_map_shows_edits_of_one_pixel_at_its_poles_and_edges_but_not_caves(self):
        for kind in KINDS:
            self.succeeds("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 106)
            pixels = [(0, 0), (40, 0), (0, 30), (127, 31), (64, 63), (70, 20)]
            places = [f"{90 - (y + 0.5) * 180 / 64},{(x + 0.5) * 360 / 128 - 180}" for x, y in pixels]
            script = "".join(f"build --at {place} --size 1.5 --material snow\n" for place in places)
            self.succeeds("edit", kind, "--script", "-", input=script + "dig --at 0,0,-20 --size 5")
            self.succeeds("map", kind, "--size", "128x64", "-o", "m.png")
            blue = read_png(self.folder / "m.png")[2][2::3]
            self.assertTrue(all(blue[x + 128 * y] > 130 for x, y in pixels))
            self.assertEqual(sum(value > 130 for value in blue[128 * 3 : 128 * 61]), 3)

    def test_the_map_shows_what_is_built_high_in_the_air(self):
        for kind in KINDS:
            for preset in ("ball", "void"):
                world = f"{kind}-{preset}"
                self.succeeds("new", world, "--terrain", kind, "--preset", preset, "--radius", 212.5)
                self.succeeds("edit", world, "build", "--at", "0,90,100", "--size", 20, "--material", "snow")
                heights = self.json("map", world, "--heights", "--size", "128x64", "-o", "m.png")
                self.assertAlmostEqual(heights["height_scale"] * 65_535, 115, delta=6, msg=world)

    def test_a_config_file_is_read_as_people_save_it_and_flags_win(self):
        expected = self.json("info", "--terrain", "smooth", "--cell-size", 2, "--seed", 5, "--relief", 0.5)
        text = '# Mine\r\n\r\nTerrain = "Smooth"\r\nCell-Size = 2  # m\r\nSEED = 9\r\n[Landscape]\r\nrelief = 0.5'
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            (self.folder / "p.toml").write_bytes(text.encode(encoding))
            self.assertEqual(self.json("info", "--config", "p.toml", "--seed", 5), expected)

    def test_a_config_file_may_have_been_through_a_word_processor_or_an_old_editor(self):
        expected = self.json("info", "--terrain", "smooth", "--land", -0.5, "--seed", 5)
        for data in [
            "terrain\u00a0= \u201csmooth\u201d\n\u00a0\nland = \u22120.5\u200b\nseed = \u20185\u2019\n\x1a".encode(),
            "terrain = 'smooth\u00a0'\rland = '\u22120.5'\rseed = 5".encode("utf-16"),
            "# f\u00fcr mich\nterrain = 'smooth'\nland = -0.5\nseed = 5".encode("latin-1"),
        ]:
            self.assertEqual(self.json("info", "--config", self.write(data, "p.toml")), expected)

    def test_a_wrong_config_file_is_told_by_its_line(self):
        for text, cause in [
            ("\nraduis = 50", "p.toml:2: unknown key 'raduis'; did you mean 'radius'?"),
            ("[landscap]", "p.toml:1: unknown table 'landscap'; did you mean 'landscape'?"),
            ("radius = 5", "p.toml:1: radius must be from 32"),
            ("seed = 1\nSeed = 2", "seed is given twice"),
            ("terrain = hex", "p.toml:1: not valid TOML"),
            ("radius = [1]", "must be a number"),
        ]:
            (self.folder / "p.toml").write_text(text)
            self.fails(2, cause, "info", "--config", "p.toml")


class Meshes(ProgramTest):
    def measure(self, name):
        checker = self.shared_data().parent / "tools" / "meshcheck"
        result = subprocess.run([sys.executable, checker, self.folder / name], capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return json.loads(result.stdout)

    def test_whole_planets_are_closed_and_face_outward(self):
        for kind in KINDS:
            for name, options in [("a.ply", ["--radius", 50]), ("b.STL", ["--radius", EARTH, "--level", 18])]:
                report = self.json("export", "--terrain", kind, "--seed", 3, *options, "-o", name)
                measured = self.measure(name)
                self.assertEqual(measured["triangles"], report["triangles"])
                self.assertEqual(measured["vertices"], report["vertices"])

    def test_a_smooth_ball_has_a_spheres_volume(self):
        self.succeeds("export", "--terrain", "smooth", "--preset", "ball", "--radius", 48, "-o", "ball.ply")
        self.assertAlmostEqual(self.measure("ball.ply")["volume"] / (4 / 3 * math.pi * 48**3), 1, delta=0.005)

    def test_a_region_of_an_earth_is_a_closed_block(self):
        for kind in KINDS:
            for place in ("90,0", "26.565,0"):
                planet = ["--terrain", kind, "--preset", "ball", "--radius", EARTH]
                self.succeeds("export", *planet, "--at", place, "--extent", 40, "-o", "region.ply")
                self.assertAlmostEqual(self.measure("region.ply")["volume"] / (40 * 40 * 20), 1, delta=0.06)

    def test_an_export_too_large_is_refused_with_a_level_that_fits(self):
        self.fails(2, "use --level 13", "export", "--radius", EARTH, "--level", 0, "-o", "x.ply")
        self.assertEqual(list(self.folder.iterdir()), [])
        result = self.succeeds("export", "--seed", 1, "--radius", 32, "-o", "x.ply")
        self.assertIn("exported level 0", result.stderr)

    def test_threads_change_no_byte(self):
        for threads in (1, 3):
            self.succeeds("export", "--seed", 1, "--radius", 60, "--threads", threads, "-o", f"{threads}.ply")
        self.assertEqual((self.folder / "1.ply").read_bytes(), (self.folder / "3.ply").read_bytes())

    def test_the_ct_scan_has_vtks_area_and_volume(self):
        scan = self.shared_data() / "volumes" / "ct-head_175x248x58.raw"
        report = self.json("mesh", scan, "--dims", "175x248x58", "--iso", 127.5, "--repeat", 2, "-o", "head.ply")
        measured = self.measure("head.ply")
        self.assertEqual(report["triangles"], 521_000)
        self.assertGreater(report["mesh_seconds"], 0)
        self.assertAlmostEqual(measured["area"] / 195_586.8, 1, delta=0.01)
        self.assertAlmostEqual(measured["volume"] / 383_845.8, 1, delta=0.005)
