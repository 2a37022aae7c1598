"""Heightmaps, in every format, in and out."""

import json
import math
import shutil
import sqlite3
import struct

from images import jpeg, png, png_chunk, tiff
from program import EARTH, KINDS, ProgramTest

PLANET = ["--radius", EARTH, "--seed", 1]


def pattern(levels, lowest=0, width=21, height=13):
    return [[(x * 7919 + y * y * 104_729) % levels + lowest for x in range(width)] for y in range(height)]


def pixels(rows, channels):
    return [[channels(value) for value in row] for row in rows]


def flat(rows):
    return [value for row in rows for value in row]


class Heightmaps(ProgramTest):
    def hash_of(self, data, *options):
        result = self.succeeds(
            "info", *PLANET, "--height-scale", 1, "--heightmap", self.write(data), *options, "--json"
        )
        self.warnings = result.stderr
        return json.loads(result.stdout)["content_hash"]

    def raw_hash(self, rows, code="f", name="f32le", order="<"):
        data = struct.pack(f"{order}{len(flat(rows))}{code}", *flat(rows))
        return self.hash_of(data, "--heightmap-raw", f"{len(rows[0])}x{len(rows)}:{name}")

    def assert_reads_as(self, rows, data):
        self.assertEqual(self.raw_hash(rows), self.hash_of(data))
        self.assertEqual(self.warnings, "")

    def test_every_raw_type_gives_its_samples(self):
        for name, code, order, rows in [
            ("u8", "B", "<", pattern(256)),
            ("u16le", "H", "<", pattern(65_536)),
            ("U16BE", "H", ">", pattern(65_536)),
            ("i16le", "h", "<", pattern(65_535, -32_767)),
            ("i16be", "h", ">", pattern(65_535, -32_767)),
        ]:
            self.assertEqual(self.raw_hash(rows, code, name, order), self.raw_hash(rows), name)
        self.assertNotEqual(self.raw_hash(pattern(256)), self.raw_hash(pattern(255)))

    def test_every_kind_of_png_gives_its_samples_without_gamma(self):
        gamma = png_chunk(b"gAMA", struct.pack(">I", 250_000))
        kinds = [(depth, 0, lambda v: (v,)) for depth in (1, 2, 4, 8, 16)]
        for depth in (8, 16):
            kinds += [(depth, 2, lambda v: (v, v, v)), (depth, 4, lambda v: (v, 9)), (depth, 6, lambda v: (v, v, v, 0))]
        for interlaced in (False, True):
            for depth, colour, channels in kinds:
                with self.subTest(depth=depth, colour=colour, interlaced=interlaced):
                    rows = pattern(2**depth)
                    self.assert_reads_as(rows, png(pixels(rows, channels), depth, colour, interlaced, gamma))
        palette = png_chunk(b"PLTE", bytes(200 - 10 * (i // 3) for i in range(48))) + png_chunk(b"tRNS", bytes(3))
        rows = pattern(16, width=3, height=2)
        self.assert_reads_as(
            pixels(rows, lambda v: 200 - 10 * v), png(pixels(rows, lambda v: (v,)), 4, 3, True, palette)
        )

    def test_every_kind_of_tiff_gives_its_samples(self):
        signed, reals = pattern(65_535, -32_767), pixels(pattern(999), lambda v: v / 8 - 50)
        for rows, code, options in [
            (pattern(256), "B", {}),
            (pattern(256, -128), "b", {"tile": 16}),
            (pattern(65_536), "H", {"order": ">", "deflate": True}),
            (pattern(65_536), "H", {"planes": 3, "tile": 16}),
            (signed, "h", {"order": ">", "tile": 16, "deflate": True}),
            (signed, "i", {"planes": 2}),
            (reals, "f", {"tile": 32, "deflate": True}),
            (reals, "d", {"order": ">"}),
        ]:
            with self.subTest(code=code, **options):
                self.assert_reads_as(rows, tiff(rows, code, **options))
        self.assert_reads_as(signed[::-1], tiff(signed, "h", tags={274: 4}))

    def test_a_jpeg_gives_its_samples(self):
        blocks = pattern(256, width=3, height=2)
        rows = [[blocks[y // 8][x // 8] for x in range(24)] for y in range(16)]
        for channels in (1, 3):
            self.assert_reads_as(rows, jpeg(blocks, channels))

    def test_samples_with_no_data_are_filled_in(self):
        level = [[300] * 21 for _ in range(13)]
        expected = self.raw_hash(level)
        for code, gap, tag in [("h", -32_768, "-32768"), ("f", -9999.9, "-9999.9"), ("f", math.nan, "nan")]:
            level[6][3:9] = [gap] * 6
            self.assertEqual(self.hash_of(tiff(level, code, tags={42113: tag})), expected)
            self.assertIn("6 of its samples have no data", self.warnings)

    def test_the_lowest_signed_16_bit_sample_means_no_data_unless_a_tag_names_another(self):
        rows = [[300] * 21 for _ in range(13)]
        expected = self.raw_hash(rows)
        rows[6][3] = -32_768
        self.assertEqual(self.raw_hash(rows, "h", "i16le"), expected)
        self.assertEqual(self.raw_hash(rows, "h", "i16be", ">"), expected)
        self.assertEqual(self.hash_of(tiff(rows, "h")), expected)
        self.assertIn("1 of its samples have no data", self.warnings)
        self.assert_reads_as(rows, tiff(rows, "h", tags={42113: "-9999"}))
        self.assert_reads_as(rows, tiff(rows, "i"))

    def test_seas_of_one_flat_value_are_deep_enough_to_swim_in(self):
        rows = [[(40 + x if 24 <= x < 40 and 8 <= y < 24 else 0,) for x in range(64)] for y in range(32)]
        name = self.write(png(rows, 8))
        for kind in KINDS:
            for options in ([], ["--radius", 53], ["--height-scale", 1], ["--detail", 0], ["--radius", EARTH]):
                with self.subTest(kind=kind, options=options):
                    planet = ["--terrain", kind, "--seed", 1, "--heightmap", name, *options]
                    for place in ("0,180", "10,-100", "90,0"):
                        sea = self.json("probe", *planet, "--at", place)
                        self.assertTrue(sea["under_water"] and sea["ground_height"] <= -3, sea)
                    self.assertGreater(self.json("probe", *planet, "--at", "0,0")["ground_height"], 0)
        for options in (["--height-scale", 1, "--detail", 0], ["--height-scale", 1, "--preset", "moon"]):
            self.assertEqual(self.json("info", "--heightmap", name, *options)["lowest"], 0)

    def test_a_colour_picture_is_read_as_brightness_with_a_warning(self):
        name = self.write(png([[(200, 100, 50)]], 8, 2))
        result = self.succeeds("info", *PLANET, "--heightmap", name, "--height-scale", 10, "--json")
        self.assertRegex(result.stderr, "^warning: map.dat: .*read as brightness.*\n$")
        self.assertAlmostEqual(json.loads(result.stdout)["highest"], 1242, delta=0.01)

    def test_a_bad_map_gets_one_line_and_makes_no_world(self):
        rows = pattern(256)
        good = {"PNG": png(pixels(rows, lambda v: (v,)), 8), "TIFF": tiff(rows, "B"), "JPEG": jpeg(rows)}
        cases = [(data[: len(data) * share // 10], kind) for kind, data in good.items() for share in (1, 5, 9)]
        for data, cause in cases + [
            (b"", "is empty"),
            (b"GIF89a", "is not a PNG, JPEG or TIFF"),
            (good["PNG"][:60] + b"?" + good["PNG"][61:], "damaged PNG"),
            (png([[(0,)]], 16, size=(40_000, 20_000)), "is 40000x20000, and the limit is 268435456 samples"),
            (png([[(0,)]], 16, size=(2**31 - 1, 1)), "65535 a side"),
            (png([[(0,)]], 16, size=(16_384, 16_384)), "damaged PNG"),
            (tiff(rows, "B", tags={256: 30_000, 257: 30_000, 278: 30_000}), "the limit is"),
            (tiff(rows, "B", tags={273: [9**9] * 3}), "damaged or unsupported TIFF"),
            # Three planes of this tile are 2⁶⁴ + 26192 bytes.
            (
                tiff(pattern(256, width=200), "B", tile=256, planes=3, tags={322: 4_283_727_952, 323: 1_435_412_043}),
                "of over 1 GiB",
            ),
            (tiff(rows, "B", tags={262: 5}), "neither grey nor RGB"),
            (tiff([[7]], "B", tags={42113: "7"}), "has no heights"),
        ]:
            with self.subTest(cause):
                result = self.fails(1, cause, "new", "w", "--heightmap", self.write(data))
                self.assertIn("map.dat: ", result.stderr)
        name = self.write(bytes([0, 200, 9, 9]))
        for status, cause, line in [
            (1, "has 4 bytes, but 3x2:i16be needs 12", "--heightmap-raw 3x2:i16be"),
            (2, "is not a layout", "--heightmap-raw 2x2"),
            (2, "use u8, u16le", "--heightmap-raw 2x2:u9"),
            (2, "--detail must be from 0 to 2", "--heightmap-raw 2x2:u8 --detail 3"),
            (2, "needs a radius of at least 4000 m", "--heightmap-raw 4x1:u8 --height-scale 10"),
            (2, "the void preset", "--heightmap-raw 2x2:u8 --preset void"),
        ]:
            self.fails(status, cause, "new", "w", "--heightmap", name, *line.split())
        self.fails(2, "--height-scale needs a heightmap", "new", "w", "--height-scale", 2)
        self.fails(1, "none.png: cannot read", "new", "w", "--heightmap", "none.png")
        self.assertEqual([path.name for path in self.folder.iterdir()], [name])

    def test_a_world_holds_its_map_and_a_config_file_finds_it_beside_itself(self):
        (self.folder / "sub").mkdir()
        self.write(bytes(flat(pattern(256))), "sub/m.raw")
        self.write(b'heightmap = "m.raw"\nheightmap-raw = "21x13:u8"\nseed = 4\ndetail = 0.5', "sub/p.toml")
        unsaved = [self.json(*words, "--config", "sub/p.toml") for words in (["info"], ["probe", "--at", "5,6"])]
        self.succeeds("new", "w", "--config", "sub/p.toml")
        shutil.rmtree(self.folder / "sub")
        self.succeeds("backup", "w", "copy")
        self.assertEqual([self.json("info", "copy"), self.json("probe", "copy", "--at", "5,6")], unsaved)
        self.assertEqual((unsaved[0]["heightmap"], unsaved[0]["detail"]), ("21x13", 0.5))
        database = sqlite3.connect(self.folder / "w", isolation_level=None)
        database.execute("UPDATE heightmap SET data = substr(data, 1, 40)")
        database.close()
        self.fails(1, "the heightmap is damaged", "check", "w")

    def test_exported_heights_import_again_with_the_edits(self):
        self.succeeds("new", "w", "--terrain", "smooth", "--radius", 200, "--seed", 7, "--caves", 0)
        self.succeeds("edit", "w", "flatten", "--at", "20,30,15", "--size", 20, "--shape", "cylinder")
        written = self.json("map", "w", "--heights", "--size", "512x256", "-o", "h.png")
        self.assertEqual((self.folder / "h.png").read_bytes()[24:26], bytes([16, 0]))
        again = ["--terrain", "smooth", "--radius", 200, "--seed", 1, "--heightmap", "h.png", "--detail", 0]
        again += ["--height-scale", written["height_scale"], "--height-offset", written["height_offset"]]
        for place in ("20,30", "-50,170", "0,-180", "65,-20", "90,0"):
            first, second = (self.json("probe", *planet, "--at", place) for planet in (["w"], again))
            self.assertAlmostEqual(first["ground_height"], second["ground_height"], delta=0.6, msg=place)

    def test_earth_and_mars_have_their_published_heights(self):
        maps = self.shared_data() / "heightmaps"
        earth = ["--heightmap", maps / "earth-etopo.png", "--height-offset", -9674, "--radius", EARTH]
        mars = ["--heightmap", maps / "mars-mola.img", "--heightmap-raw", "1440x720:i16be", "--height-scale", 1]
        mars += ["--left-longitude", 0, "--radius", 3_389_500, "--preset", "desert"]
        for kind in KINDS:
            for planet, place, height in [
                (earth, "34,88", 5206),
                (earth, "0,-140", -4316),
                (earth, "-3,-62", 34),
                (mars, "17.4,-133.1", 21_123),
                (mars, "-42,70", -6091),
            ]:
                found = self.json("probe", *planet, "--terrain", kind, "--detail", 0, "--at", place)
                self.assertAlmostEqual(found["ground_height"], height, delta=max(30, abs(height) / 100))
                self.assertEqual(found["under_water"], planet is earth and height < 0)

    def test_pngsuite_is_read(self):
        files = {path.stem: self.hash_of(path.read_bytes()) for path in (self.shared_data() / "png").glob("*.png")}
        self.assertEqual(files["basi0g16"], files["basn0g16"])
        self.assertEqual(len(set(files.values())), len(files) - 1)
