"""Importing MagicaVoxel models."""

from images import vox
from program import KINDS, ProgramTest, read_png

CASTLE = vox((6, 4, 9), [(x, y, z, 36) for x in range(6) for y in range(4) for z in range(9)])


class Models(ProgramTest):
    def test_a_model_is_one_edit_in_its_colour_in_probes_maps_and_exports(self):
        self.write(CASTLE, "castle.vox")
        for kind in KINDS:
            first = self.json("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 53)
            report = self.json("import", kind, "castle.vox", "--at", "0,90", "--heading", 90)
            self.assertEqual((report["voxels"], report["size"], report["edits"]), (216, [6, 4, 9], 1))
            top = self.json("probe", kind, "--at", "0,90")
            self.assertEqual(top["material"], "colour_ff0000")
            self.assertAlmostEqual(top["ground_height"], 9, delta=0.6)
            self.succeeds("map", kind, "--size", "256x128", "-o", "m.png")
            red, green, _ = read_png(self.folder / "m.png")[2][3 * (192 + 64 * 256) :][:3]
            self.assertTrue(red > 130 and green == 0)
            self.succeeds("export", kind, "--at", "0,90,0", "--extent", 16, "-o", "r.obj")
            lines = (self.folder / "r.obj").read_text().splitlines()
            walls = [[*map(float, line.split()[1:4])] for line in lines if line.endswith(" 1.000 0.000 0.000")]
            east, _, south = (max(axis) - min(axis) for axis in zip(*walls, strict=True))
            self.assertGreater(south, east + 1)
            self.assertEqual(self.json("undo", kind)["content_hash"], first["content_hash"])
            self.assertTrue(self.json("check", kind)["ok"])

    def test_a_block_is_exported_upright_and_imported_again(self):
        self.write(CASTLE, "castle.vox")
        for kind in KINDS:
            self.succeeds("new", kind, "--terrain", kind, "--preset", "void")
            self.succeeds("import", kind, "castle.vox", "--at", "40,50,0")
            exported = self.json("export", kind, "--at", "40,50,4", "--extent", 20, "-o", "back.vox")
            again = self.json("import", kind, "back.vox", "--at", "0,0,0")
            self.assertEqual(again["voxels"], exported["voxels"])
            for side, original in zip(again["size"], (6, 4, 9), strict=True):
                self.assertAlmostEqual(side, original, delta=2)
            self.assertEqual(self.json("probe", kind, "--at", "0,0")["material"], "colour_ff0000")

    def test_a_bad_model_gets_one_line_and_changes_nothing(self):
        self.succeeds("new", "w", "--radius", 100)
        before = (self.folder / "w").read_bytes()
        for data, cause in [(b"", "is empty"), (CASTLE[:-1], "is a truncated"), (b"solid x", "is not a MagicaVoxel")]:
            self.fails(1, f"m.vox: {cause}", "import", "w", self.write(data, "m.vox"), "--at", "0,0")
        self.fails(1, "does not fit there", "import", "w", self.write(CASTLE), "--at", "0,0,5000")
        self.assertEqual((self.folder / "w").read_bytes(), before)

    def test_public_models_have_the_reference_readers_counts(self):
        self.succeeds("new", "w", "--seed", 7)
        for name, voxels, size in [
            ("test_multiple_model_scene", 12_926, [106, 106, 16]),
            ("test_meta_chunk", 64_000, [40, 40, 40]),
            ("placeholder", 4, [2, 2, 2]),
        ]:
            report = self.json("import", "w", self.shared_data() / "vox" / f"{name}.vox", "--at", "90,0")
            self.assertEqual((report["voxels"], report["size"]), (voxels, size))
