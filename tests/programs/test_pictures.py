"""Offscreen pictures, on whatever Vulkan device there is. TERRELLA_ALL_VIEWS=1 tries every height at every place."""

import os
import resource

from program import EARTH, KINDS, ProgramTest, read_png, share_that_differs

# Poles, pentagons, each kind of seam, and where smooth root chunks meet.
PLACES = ["90,0", "-90,0", "26.565051,0", "-26.565051,36", "60,72", "0,18", "0,0"]
HEIGHTS = [50, 2_000, 50_000, 500_000]


class Pictures(ProgramTest):
    def render(self, *words, size="320x180"):
        self.env["TERRELLA_VALIDATE"] = "1"
        result = self.succeeds("render", *words, "--size", size, "-o", "out.png")
        self.assertNotIn("validation", result.stderr)
        return read_png(self.folder / "out.png")[2]

    def test_models_are_drawn_upright_with_their_textures_and_poses(self):
        self.env["TERRELLA_VALIDATE"] = "1"

        def draw(name, *words):
            result = self.succeeds(
                "model", self.shared_data() / "gltf" / name, *words, "--size", "160x160", "-o", "m.png"
            )
            self.assertNotIn("validation", result.stderr)
            return read_png(self.folder / "m.png")[2]

        pixels = draw("TextureCoordinateTest.glb")
        yellow = [i for i in range(160 * 160) if min(pixels[3 * i : 3 * i + 2]) > 200 and pixels[3 * i + 2] < 60]
        self.assertGreater(len(yellow), 500)
        self.assertTrue(all(i % 160 < 80 and i // 160 < 80 for i in yellow))
        running = draw("Fox.glb", "--animation", "Run", "--time", 0.3)
        self.assertGreater(share_that_differs(draw("Fox.glb"), running), 0.005)

    def test_looking_down_on_an_earth_shows_no_crack(self):
        for k, kind in enumerate(KINDS):
            planet = ["--terrain", kind, "--radius", EARTH, "--seed", 7]
            for p, place in enumerate(PLACES):
                ground = self.json("probe", *planet, "--at", place)["ground_height"]
                for height in HEIGHTS if "TERRELLA_ALL_VIEWS" in os.environ else [HEIGHTS[(p + k) % 4]]:
                    with self.subTest(kind=kind, place=place, height=height):
                        # With one sample to a pixel, the narrowest crack that is drawn at all is black.
                        view = ["--at", f"{place},{ground + height}", "--pitch", -90, "--quality", "low"]
                        self.assertEqual(set(self.render(*planet, *view, "--debug", "mask", size="640x360")), {255})

    def test_the_mask_is_a_disc_from_orbit_and_black_in_the_void(self):
        pixels = self.render("--preset", "ball", "--seed", 1, "--debug", "mask", size="200x200")
        self.assertEqual(set(pixels), {0, 255})
        self.assertAlmostEqual(pixels.count(255) / len(pixels), 0.68, delta=0.03)
        self.assertEqual(set(self.render("--preset", "void", "--seed", 1, "--debug", "mask")), {0})

    def test_a_planet_is_there_from_100_000_km(self):
        pixels = self.render("--radius", EARTH, "--seed", 7, "--at", "0,0,1e8", "--pitch", -90, "--debug", "mask")
        self.assertAlmostEqual(pixels.count(255) / 3, 225, delta=45)

    def test_the_sky_is_blue_by_day_and_black_at_night_and_on_the_moon(self):
        def sky(*words):
            pixels = self.render("--seed", 7, "--at", "0,0,400", "--pitch", 60, "--quality", "low", *words)
            return [sorted(pixels[channel::3])[len(pixels) // 12] for channel in range(3)]

        red, _, blue = sky()
        self.assertGreater(blue, red + 40)
        self.assertLess(max(sky("--time", 0)), 30)
        self.assertLess(max(sky("--preset", "moon")), 10)

    def test_a_crater_is_seen_from_afar_after_a_restart(self):
        for kind in KINDS:
            self.succeeds("new", kind, "--terrain", kind, "--preset", "ball")
            view = [kind, "--at", "14,-2,2000", "--pitch", -90, "--quality", "high"]
            before = self.render(*view)
            self.succeeds("edit", kind, "dig", "--at", "14,-2", "--size", 100)
            self.assertAlmostEqual(share_that_differs(before, self.render(*view), by=12), 0.003, delta=0.002)

    def test_liquids_and_a_falling_piece_are_drawn(self):
        def share(pixels, matches):
            return 3 * sum(matches(*pixels[i : i + 3]) for i in range(0, len(pixels), 3)) / len(pixels)

        for kind in KINDS:
            self.succeeds("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 425)
            self.succeeds("rules", kind, "flow=on", "falling=on")
            self.succeeds("edit", kind, "dig", "--at", "30,40,0", "--size", 9)
            above = [kind, "--at", "30,40,20", "--pitch", -90, "--quality", "low"]
            for liquid, matches in (
                ("water", lambda r, _, b: b > r + 40),
                ("lava", lambda r, g, b: r > 150 and r > g + 40 > b + 40),
            ):
                self.assertLess(share(self.render(*above), matches), 0.01, liquid)
                self.succeeds("edit", kind, "pour", "--at", "30,40,0", "--size", 7, "--liquid", liquid)
                self.succeeds("settle", kind)
                self.assertGreater(share(self.render(*above), matches), 0.05, liquid)
                self.succeeds("edit", kind, "drain", "--at", "30,40,0", "--size", 20)
            self.succeeds("edit", kind, "build", "--at", "0,0,20", "--sides", "4,4,42", "--shape", "box")
            self.succeeds("edit", kind, "dig", "--at", "0,0,15", "--sides", "8,8,28", "--shape", "box")
            self.assertFalse(self.json("settle", kind, "--seconds", 0.2)["settled"])
            aloft = self.render(kind, "--at", "-2,0,30", "--pitch", 20, "--heading", 0, "--debug", "mask")
            self.assertGreater(aloft.count(255) / len(aloft), 0.03)

    def test_a_ground_view_of_an_earth_keeps_to_its_budget(self):
        for kind in KINDS:
            report = self.json(
                "render", "--terrain", kind, "--radius", EARTH, "--seed", 7, "--view", "ground", "-o", "x.png"
            )
            self.assertLess(report["triangles"], 1_500_000)
            self.assertGreater(report["chunks"], 100 * report["draw_calls"])
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 1 << 20)

    def test_frames_are_timed_pass_by_pass(self):
        view = ["render", "--seed", 7, "--view", "ground", "--size", "160x90", "-o", "x.png"]
        self.assertNotIn("frame_ms", self.json(*view))
        report = self.json(*view, "--frames", 3)
        self.assertLessEqual({"shadows", "terrain", "light", "output"}, set(report["pass_ms"]))
        self.assertGreater(report["frame_ms"], 0)
        self.assertGreater(report["pass_ms"]["terrain"], 0)
        self.fails(2, "--frames", *view, "--frames", 0)

    def test_a_pit_down_to_bedrock_has_a_floor_from_afar(self):
        self.succeeds("new", "w", "--radius", 200, "--seed", 5, "--preset", "ball")
        self.succeeds("edit", "w", "dig", "--at", "-35,-135", "--size", 90)
        pixels = self.render("w", "--at", "-35,-135,800", "--pitch", -90, "--quality", "low", "--debug", "mask")
        self.assertEqual({pixels[3 * (320 * y + x)] for x in range(145, 175) for y in range(75, 105)}, {255})

    def test_a_device_is_chosen_by_its_number_or_name_and_one_that_fails_is_passed_over(self):
        self.use_faulty_driver()
        devices = self.json("devices")["devices"]
        self.assertEqual([device["index"] for device in devices], list(range(len(devices))))
        name = devices[1]["name"]
        self.assertIn(f"1  {name}", self.succeeds("devices").stdout)
        picture = ["render", "--preset", "ball", "--radius", 32, "--seed", 1, "--size", "16x16", "-o", "x.png"]
        for asked in (1, name[1:-1].upper()):
            self.assertEqual(self.json(*picture, "--device", asked)["device"], name)
        for asked in (9, "abacus"):
            self.fails(2, f"'{asked}' matches no device; this machine has 0 (", *picture, "--device", asked)
        self.write(b"", "refuse-a-device")
        self.assertRegex(self.succeeds(*picture).stderr, "^warning: .*cannot open the graphics device.*; using ")
        self.write(b"", "refuse-a-device")
        self.fails(1, f"{name}: cannot open the graphics device", *picture, "--device", 1)

    def test_with_no_device_or_no_display_it_says_what_to_do(self):
        self.env.pop("DISPLAY", None)
        self.env.pop("WAYLAND_DISPLAY", None)
        self.env |= {"XDG_RUNTIME_DIR": str(self.folder), "SDL_VIDEODRIVER": "x11,dummy"}
        self.fails(1, "no display", "play", "--seed", 1)
        self.env |= {"VK_ICD_FILENAMES": "missing.json", "VK_DRIVER_FILES": "missing.json"}
        self.fails(1, "mesa-vulkan-drivers", "render", "--seed", 1, "-o", "x.png")
        self.assertFalse((self.folder / "x.png").exists())
