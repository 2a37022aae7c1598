"""rules, edit pour and drain, count, settle and probe."""

from program import KINDS, ProgramTest


class Nature(ProgramTest):
    def test_water_is_poured_settled_counted_and_drained(self):
        for kind in KINDS:
            self.succeeds("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 425)
            self.assertEqual(self.json("rules", kind), {"flow": False, "falling": False})
            self.succeeds("edit", kind, "dig", "--at", "30,40,0", "--size", 9)
            poured = self.json("edit", kind, "pour", "--at", "30,40,3", "--size", 4)["added"]
            self.assertAlmostEqual(poured["water"], 268, delta=60)
            self.assertEqual(self.json("settle", kind)["steps"], 0)
            self.assertEqual(self.json("rules", kind, "Flow=On"), {"flow": True, "falling": False})
            self.assertFalse(self.json("settle", kind, "--seconds", 0.1)["settled"])
            settled = self.json("settle", kind)
            self.assertEqual((settled["settled"], settled["pieces"]), (True, 0))
            self.assertEqual(settled["content_hash"], self.json("info", kind)["content_hash"])
            self.assertEqual(self.json("count", kind, "--at", "30,40,0", "--size", 12)["liquids"], poured)
            found = self.json("probe", kind, "--at", "30,40")
            self.assertAlmostEqual(found["water_height"], -5.7, delta=0.5)
            self.assertTrue(found["under_water"])
            self.assertEqual(self.json("edit", kind, "drain", "--at", "30,40,0", "--size", 12)["removed"], poured)
            self.assertIsNone(self.json("probe", kind, "--at", "30,40")["water_height"])
            self.succeeds("check", kind)

    def test_a_script_pours_and_cuts_and_the_piece_falls(self):
        self.succeeds("new", "w", "--preset", "ball", "--radius", 425)
        self.succeeds("rules", "w", "falling=on")
        lines = (
            "build --at 0,0,5 --sides 3,3,12 --shape box --material gold",
            "dig --at 0,0,3 --sides 6,6,2 --shape box",
            "Pour --at 0,20,1 --size 2 --liquid LAVA",
        )
        added = self.json("edit", "w", "--script", self.write("\r\n".join(lines).encode()))["added"]
        self.assertEqual(set(added), {"gold", "lava"})
        cells = self.json("count", "w", "--at", "0,0,0", "--size", 25)["cells"]
        self.assertEqual(self.json("settle", "w")["pieces"], 1)
        self.assertEqual(self.json("count", "w", "--at", "0,0,0", "--size", 25)["cells"], cells)

    def test_the_sea_has_a_height_and_is_counted(self):
        sea = ("--seed", 1, "--land", 0, "--at", "5,5")
        self.assertEqual(self.json("probe", *sea)["water_height"], 0)
        self.assertGreater(self.json("count", *sea, "--size", 3)["liquids"]["water"], 20)

    def test_mistakes_are_named(self):
        self.succeeds("new", "w", "--preset", "ball", "--radius", 60)
        for words, cause in (
            (("rules", "w", "flow"), "flow=on"),
            (("rules", "w", "flood=on"), "flood"),
            (("rules", "w", "flow=maybe"), "maybe"),
            (("edit", "w", "pour", "--at", "0,0", "--size", 2, "--liquid", "milk"), "milk"),
            (("edit", "w", "dig", "--at", "0,0", "--size", 2, "--liquid", "lava"), "--liquid"),
            (("count", "w", "--at", "0,0", "--size", 1e5), "--size"),
            (("settle", "w", "--seconds", -1), "--seconds"),
        ):
            result = self.run_program(*words)
            self.assertEqual(result.returncode, 2, words)
            self.assertIn(cause, result.stderr)
