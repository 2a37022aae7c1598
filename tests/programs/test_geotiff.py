"""GeoTIFFs are placed and scaled as their tags say."""

import json
import math

from images import geo_tags, tiff
from program import EARTH, KINDS, SERVER, ProgramTest

BALL = ["--radius", EARTH, "--terrain", "smooth", "--preset", "ball", "--detail", 0, "--seed", 1]
METRES = [*BALL, "--height-scale", 1]


def height(latitude, longitude):
    """Rough, so that a sample that is out of place is far off."""
    return 7 if abs(latitude) == 90 else (round(latitude) * 37 + round(longitude) % 360 * 11) % 200 * 10


def sampled(latitudes, longitudes):
    return [[height(latitude, longitude) for longitude in longitudes] for latitude in latitudes]


def scale_tag(scale, offset):
    items = f'<Item name="OFFSET" sample="0" role="offset">{offset}</Item>\n'
    items += f'<Item name="SCALE" sample="0" role="scale">{scale}</Item>\n'
    return {42112: f'<GDALMetadata>\n{items}<Item name="SCALE" sample="1" role="scale">9</Item>\n</GDALMetadata>\n'}


NORTH_DOWN, WEST_EAST = range(85, -90, -10), range(-175, 180, 10)
PLAIN = sampled(NORTH_DOWN, WEST_EAST)
ON_POLES = sampled(range(90, -91, -10), range(-180, 181, 10))


class GeoTiffs(ProgramTest):
    def probe(self, planet, place):
        result = self.succeeds("probe", *planet, "--at", "{},{}".format(*place), "--json")
        self.warnings = result.stderr
        return json.loads(result.stdout)["ground_height"]

    def map_of(self, rows, tags):
        return ["--heightmap", self.write(tiff(rows, "h", tags=tags))]

    def assert_placed(self, planet, places):
        for place in places:
            self.assertAlmostEqual(self.probe(planet, place), height(*place), delta=0.1, msg=place)
            self.assertEqual(self.warnings, "")

    def test_a_map_lies_where_its_tags_say(self):
        metres = math.radians(3_396_190)
        on_mars = {1024: 1, 2048: 32767, 2057: 3_396_190.0, 2058: 3_396_190.0, 3072: 32767, 3074: 32767, 3075: 17}
        on_mars |= {3076: 9001, 3078: 0.0, 3088: 180.0, 3089: 0.0}
        from_zero = sampled(NORTH_DOWN, range(5, 360, 10))
        for name, rows, tags in [
            ("plain", PLAIN, geo_tags((-180, 90), (10, -10))),
            ("points", PLAIN, geo_tags((-175, 85), (10, -10), {1025: 2})),
            ("south up", PLAIN[::-1], geo_tags((-180, -90), (10, 10), as_matrix=True)),
            ("south up by its scale", PLAIN[::-1], geo_tags((-180, -90), (10, 10))),
            ("east to west", [row[::-1] for row in PLAIN], geo_tags((180, 90), (-10, -10), as_matrix=True)),
            ("from 0", from_zero, geo_tags((0, 90), (10, -10))),
            ("in metres", from_zero, geo_tags((-180 * metres, 90 * metres), (10 * metres, -10 * metres), on_mars)),
        ]:
            with self.subTest(name):
                self.assert_placed(METRES + self.map_of(rows, tags), [(25, -155), (-65, 175), (5, 5)])

    def test_samples_may_lie_on_the_poles_and_on_both_edges(self):
        places = [(20, -160), (-60, 170), (0, 180), (90, 0), (-90, 50)]
        for tags in (geo_tags((-185, 95), (10, -10)), geo_tags((-180, 90), (10, -10), {1025: 2})):
            self.assert_placed(METRES + self.map_of(ON_POLES, tags), places)
        self.assertEqual(self.json("new", "w", *METRES, "--heightmap", "map.dat")["generator_version"], 2)
        self.assert_placed(["w"], places)

    def test_flags_win(self):
        planet = METRES + self.map_of(PLAIN, geo_tags((0, 90), (10, -10)))
        self.assert_placed([*planet, "--left-longitude", -180], [(25, -155)])
        planet = METRES + self.map_of(ON_POLES, geo_tags((-185, 95), (10, -10)))
        self.assertAlmostEqual(self.probe([*planet, "--left-longitude", 0], (20, 20)), height(20, -160), delta=0.1)

    def test_gdals_scale_and_offset_give_metres_or_are_fitted_to_a_small_planet(self):
        scaled = self.map_of(PLAIN, geo_tags((-180, 90), (10, -10)) | scale_tag(0.5, -300))
        sample = height(25, -155)
        for flags, expected in [
            ([], sample / 2 - 300),
            (["--height-scale", 2], sample * 2 - 300),
            (["--height-offset", 0], sample / 2),
            (["--height-scale", 1, "--height-offset", 0], sample),
        ]:
            self.assertAlmostEqual(self.probe(BALL + scaled + flags, (25, -155)), expected, delta=0.1)
        small = self.json("info", "--radius", 425, *scaled)
        self.assertAlmostEqual(small["lowest"] / small["highest"], -300 / (max(map(max, PLAIN)) / 2 - 300), delta=0.01)
        self.fails(1, "scale or offset is not a usable number", "info", *self.map_of(PLAIN, scale_tag("x", 0)))

    def test_a_tile_is_named_with_its_true_extent(self):
        self.probe(METRES + self.map_of(PLAIN, geo_tags((10, 1), (1 / 36, -1 / 18))), (0, 0))
        self.assertRegex(
            self.warnings, "^warning: map.dat: it covers latitudes 0 to 1 and longitudes 10 to 11, but .*\n$"
        )
        # UTM zone 33 north, whose middle is 15° E.
        utm = geo_tags((500_000, 110_530), (100, -6140.5), {1024: 1, 3072: 32633})
        self.probe(METRES + self.map_of(PLAIN, utm), (0, 0))
        self.assertIn("latitudes 0 to 1 and longitudes 15 to 15.03, in another projection", self.warnings)

    def test_a_map_without_its_polar_regions_is_not_stretched(self):
        planet = METRES + self.map_of(PLAIN[1:-3], geo_tags((-180, 80), (10, -10)))
        self.assertAlmostEqual(self.probe(planet, (-45, 5)), height(-45, 5), delta=0.1)
        self.assertIn("it covers only latitudes -60 to 80", self.warnings)

    def test_a_server_keeps_the_map_that_its_world_was_made_with(self):
        made = self.json("new", "w", *METRES, *self.map_of(ON_POLES, {}))
        planet = METRES + self.map_of(ON_POLES, geo_tags((-185, 95), (10, -10)))
        result = self.succeeds("w", *planet, "--port", 0, program=SERVER, input="stop\n")
        self.assertIn("w: keeps the heightmap that it was made with", result.stderr)
        self.assertEqual(self.json("info", "w"), made | {"game": "terrella"})

    def test_etopo1_has_its_published_heights(self):
        planet = ["--heightmap", self.shared_data() / "heightmaps/earth-etopo1-1deg.tif", "--radius", EARTH]
        planet += ["--preset", "ball", "--detail", 0, "--height-scale", 1, "--seed", 1]
        for kind in KINDS:
            for place, metres in [((20, -156), -429), ((34, 88), 5113)]:
                self.assertAlmostEqual(self.probe([*planet, "--terrain", kind], place), metres, delta=0.8)
