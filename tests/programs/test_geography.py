"""Rivers, biomes and insets, from the command line."""

import math
import struct

from images import geo_tags, tiff
from program import EARTH, KINDS, ProgramTest

SIDE = 121


def hill(row, column):
    return 900 + 3 * row + (column * 7) % 40


def degrees_apart(first, second):
    return math.hypot(first[0] - second[0], (first[1] - second[1]) * math.cos(math.radians(first[0])))


class Geography(ProgramTest):
    def probe(self, planet, place):
        return self.json("probe", *planet, "--at", "{},{}".format(*place))

    def tile(self, name="N36W113.hgt", voids=()):
        samples = [-32768 if (y, x) in voids else hill(y, x) for y in range(SIDE) for x in range(SIDE)]
        return self.write(struct.pack(f">{len(samples)}h", *samples), name)

    def test_rivers_are_water_all_along_their_course(self):
        for kind in KINDS:
            planet = ["--preset", "continents", "--terrain", kind, "--seed", 4]
            rivers = self.json("rivers", *planet, "--count", 3)["rivers"]
            self.assertEqual(len(rivers), 3)
            self.assertGreater(rivers[0]["basin_km2"], rivers[2]["basin_km2"])
            course = rivers[0]["course"]
            self.assertLessEqual(len(course), 200)
            self.assertEqual(course[-1], rivers[0]["mouth"])
            found = [self.probe(planet, place) for place in course[:: len(course) // 6]]
            self.assertTrue(all(place["under_water"] for place in found))
            levels = [place["water_height"] for place in found]
            self.assertEqual(levels, sorted(levels, reverse=True))
            self.assertGreater(levels[0], levels[-1] + 1)
            self.assertIn("river", [place["biome"] for place in found])
        self.assertEqual(self.json("rivers", "--seed", 4)["rivers"], [])

    def test_a_real_map_has_its_own_rivers(self):
        earth = ["--heightmap", self.shared_data() / "heightmaps/earth-etopo.png", "--height-offset", -9674]
        rivers = self.json("rivers", *earth, "--preset", "continents", "--radius", EARTH, "--seed", 1)["rivers"]
        for name, mouth in {"Amazon": (0, -50), "Nile": (31.3, 31), "Paraná": (-34.5, -58)}.items():
            self.assertLess(min(degrees_apart(mouth, river["mouth"]) for river in rivers), 3, name)

    def test_a_tile_lies_in_its_true_place_with_its_voids_filled_and_is_saved(self):
        voids = {(y, x) for y in range(28, 33) for x in range(3)}
        for kind, preset in zip(KINDS, ("continents", "earthlike"), strict=True):
            planet = ["--preset", preset, "--terrain", kind, "--radius", EARTH, "--seed", 1]
            made = self.succeeds("new", kind, *planet, "--inset", self.tile(voids=voids))
            self.assertIn("15 of its samples have no data", made.stderr)
            (self.folder / "N36W113.hgt").unlink()
            self.assertEqual(self.json("info", kind)["insets"], 1)
            for row, column in (60, 60), (12, 96), (120, 120):
                found = self.probe([kind], (37 - row / 120, -113 + column / 120))["ground_height"]
                self.assertAlmostEqual(found, hill(row, column), delta=1.1)
            self.assertAlmostEqual(self.probe([kind], (36.75, -113))["ground_height"], hill(30, 2), delta=25)
            # Past its edge there is no cliff, and further off no trace of it.
            self.assertAlmostEqual(self.probe([kind], (37.0005, -112.5))["ground_height"], hill(0, 60), delta=15)
            far = self.probe([kind], (-20, 40))["ground_height"]
            self.assertAlmostEqual(far, self.probe(planet, (-20, 40))["ground_height"], delta=0.01)

    def test_no_tunnel_breaks_the_surface_of_a_real_tile(self):
        tile = ["--inset", self.shared_data() / "heightmaps/N00E010.hgt", "--radius", EARTH, "--seed", 7]
        for preset in ("continents", "earthlike"):
            self.assertAlmostEqual(self.probe([*tile, "--preset", preset], (0.5, 10.5))["ground_height"], 651, delta=1)

    def test_a_geotiff_lies_over_a_map_and_reaches_clients(self):
        rows = [[hill(y, x) for x in range(40)] for y in range(30)]
        inset = self.write(tiff(rows, "h", tags=geo_tags((179.9, -5), (0.01, -0.01))), "inset.tif")
        globe = self.write(tiff([[100 * y + x for x in range(8)] for y in range(4)], "h"), "globe.tif")
        planet = ["--preset", "continents", "--radius", EARTH, "--seed", 1, "--heightmap", globe, "--height-scale", 1]
        self.succeeds("new", "w", *planet, "--inset", inset, "--inset", self.tile(), "--caves", 0)
        self.assertAlmostEqual(self.probe(["w"], (-5.105, -179.895))["ground_height"], hill(10, 20), delta=1.1)
        self.assertAlmostEqual(self.probe(["w"], (36.5, -112.5))["ground_height"], hill(60, 60), delta=1.1)
        _, address = self.serve("w")
        report = self.json("bots", "--connect", address, "--count", 2, "--seconds", 1)
        self.assertGreater(report["chunks_compared"], 0)
        self.assertEqual(report["chunks_mismatched"], 0)

    def test_what_cannot_be_an_inset_is_refused_by_its_cause(self):
        rows = [[hill(y, x) for x in range(9)] for y in range(9)]
        utm = geo_tags((400_000, 4_000_000), (30, -30), {1024: 1, 3072: 32612})
        for cause, name in [
            ("UTM", self.write(tiff(rows, "h", tags=utm), "utm.tif")),
            ("does not say where it lies", self.write(tiff(rows, "h"), "plain.tif")),
            ("placed by its name", self.tile("canyon.hgt")),
            ("no square", self.write(b"PK\x03\x04 and so on", "N01E001.hgt")),
            ("must lie on the globe", self.tile("N95E000.hgt")),
            ("missing.tif", "missing.tif"),
        ]:
            self.fails(1, cause, "new", "w", "--radius", EARTH, "--inset", name)
        self.fails(2, "radius", "new", "w", "--radius", 400, "--inset", self.tile())
        self.assertFalse((self.folder / "w").exists())
