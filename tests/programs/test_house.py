"""Builds a house in the real window, flies round the planet, and finds the house again.

If TERRELLA_HOUSES names a folder, the worlds are copied there.
"""

import math
import os
import statistics
from functools import partial

from program import KINDS
from window import PlayTest

SEA_LEVEL = 850
# Of the level site, by the sea at latitude 0 and longitude 0.
RADIUS = SEA_LEVEL + 3
RADIANS_PER_COUNT = 0.0022
HOME_IS_MARKED = "SELECT 1 FROM records WHERE name = 'markers/player'"
# On the map.
HOME_ROW = (60, 79)
TRAVEL_BUTTON = (50, 208)
MIDDLE = (320, 240, 322, 242)


def on_planet(east, north, up):
    """So many metres from the middle of the site."""
    scale = (RADIUS + up) / math.hypot(east, north, RADIUS)
    return (east * scale, north * scale, RADIUS * scale)


def dot(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


class House(PlayTest):
    def position(self):
        return self.player(self.world, "x, y, z")

    def view(self):
        return self.player(self.world, "forward_x, forward_y, forward_z, pitch")

    def look_at(self, point):
        while True:
            feet, view = self.position(), self.view()
            up = [part / math.hypot(*feet) for part in feet]
            right = [view[(i + 1) % 3] * up[(i + 2) % 3] - view[(i + 2) % 3] * up[(i + 1) % 3] for i in range(3)]
            way = [to - foot - 1.6 * rise for to, foot, rise in zip(point, feet, up, strict=True)]
            turn = round(math.atan2(dot(way, right), dot(way, view[:3])) / RADIANS_PER_COUNT)
            tilt = round((view[3] - math.asin(dot(way, up) / math.hypot(*way))) / RADIANS_PER_COUNT)
            if max(abs(turn), abs(tilt)) < 3:
                return
            self.xdotool(f"mousemove_relative -- {turn} {tilt}")
            self.eventually("the head turns", lambda view=view: self.view() != view)

    def drag(self, button, start, end):
        edits = self.edits(self.world)
        self.look_at(on_planet(*start))
        self.xdotool(f"mousedown {button}")
        self.wait_for_frames()
        self.look_at(on_planet(*end))
        self.xdotool(f"mouseup {button}")
        self.eventually("the piece is saved", lambda: self.edits(self.world) == edits + 1)

    def hold(self, key, what, condition):
        self.xdotool(f"keydown {key}")
        self.eventually(what, condition)
        self.xdotool(f"keyup {key}")

    def top_of(self, east, north):
        place = f"{math.degrees(north / RADIUS)},{math.degrees(east / RADIUS)}"
        found = self.json("probe", self.world, "--at", place)
        return found["material"], round(found["ground_height"] + SEA_LEVEL - RADIUS)

    def build(self):
        self.xdotool("key g 7")
        corners = [(-5, 9, 0), (5, 9, 0), (5, -9, 0), (-5, -9, 0)]
        for i in (1, 2, 3, 0):
            self.drag(3, corners[i], corners[(i + 1) % 4])
        self.xdotool("key g 8")
        self.drag(3, (-5, 9, 3.6), (5, -9, 3.6))
        self.drag(1, (4.2, 6, 1.4), (4.2, 3.6, 2.9))
        self.drag(1, (4.2, -6, 1.4), (4.2, -3.6, 2.9))
        self.drag(1, (4.2, 1.2, 2.9), (4.2, -1.2, 0.2))

    def go_home_by_the_map(self):
        self.xdotool("key m")
        self.wait_for_frames()
        self.eventually("the arrow for the player", lambda: min(self.screen(*MIDDLE)) > 240)
        for action in ("mousemove 400 240", "mousedown 1"):
            self.xdotool(action)
            self.wait_for_frames()
        self.xdotool("mousemove 600 300")
        self.eventually("the globe turns", lambda: max(self.screen(*MIDDLE)) < 240)
        self.xdotool("mouseup 1")
        self.wait_for_frames()
        self.click(*HOME_ROW)
        self.wait_for_frames()
        self.click(*TRAVEL_BUTTON)

    def shows(self, picture):
        """However far the eye has adapted to the room."""
        return (
            statistics.correlation(picture, [green + i / 1000 for i, green in enumerate(self.blurred_screen())]) > 0.95
        )

    def test_a_house_is_built_left_for_the_far_side_and_found_again(self):
        (self.folder / "config/terrella").mkdir(parents=True)
        self.write(b"resolution = 0.4", "config/terrella/settings.toml")
        for kind in KINDS:
            self.world = kind
            self.succeeds("new", kind, "--terrain", kind, "--seed", 56, "--radius", SEA_LEVEL)
            for tool in ("flatten", "paint"):
                site = ("--at", "0,0,3", "--shape", "cylinder", "--sides", "28,32,8")
                self.succeeds("edit", kind, tool, *site, "--material", "grass")
            game = self.play(kind, "--at", "0,0", "--time", 10)
            self.xdotool("key slash")
            self.wait_for_frames()
            self.xdotool("key s e t Tab Return")
            self.eventually("home is saved", lambda: self.stored(self.world, HOME_IS_MARKED))
            home = self.position()
            self.build()
            self.assertEqual(self.top_of(0, 0), ("slate", 5 if kind == "hex" else 6))

            self.look_at(on_planet(20, 0, 1.6))
            self.hold("w", "out through the door", lambda: self.position()[0] > 9)
            self.xdotool("key f")
            self.hold("space", "orbit", lambda: math.hypot(*self.position()) > 2 * RADIUS)
            self.hold("w", "the far side", lambda: self.position()[2] < -0.7 * math.hypot(*self.position()))
            self.xdotool("key f")
            self.eventually("landing", lambda: self.player(self.world, "flying") == (0,))
            self.assertLess(math.hypot(*self.position()), 1.2 * RADIUS)
            self.go_home_by_the_map()
            self.eventually("home", lambda: math.dist(self.position(), home) < 0.5)
            self.look_at(on_planet(5, 3, 2.1))
            window = self.steady_screen()
            self.stop(game)

            game = self.play(kind)
            self.eventually("the same view", partial(self.shows, window))
            self.assertGreater(max(window) - min(window), 80, "the window shows the day outside")
            # The floor tool and the slate are still in hand.
            self.drag(3, (-1, -1, 0), (-3, -3, 0))
            self.stop(game)
            self.assertEqual(self.json("undo", kind)["edits"], 10)
            if "TERRELLA_HOUSES" in os.environ:
                self.succeeds("backup", kind, os.path.join(os.environ["TERRELLA_HOUSES"], f"house-{kind}.world"))
