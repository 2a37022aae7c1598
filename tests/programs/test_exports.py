"""Exported meshes, read back with none of the code that wrote them."""

import json
import math
import shutil
import struct
import subprocess
import sys

from program import EARTH, KINDS, ProgramTest

PLANET = ["--radius", EARTH, "--seed", 1]


def read_glb(path):
    """Returns the document, and by mesh name its triangles: a material, and a position, normal and colour a corner."""
    data = path.read_bytes()
    magic, version, length, json_length = struct.unpack_from("<4s3I", data)
    assert (magic, version, length) == (b"glTF", 2, len(data))
    document = json.loads(data[20 : 20 + json_length])

    def values(number, code):
        accessor = document["accessors"][number]
        view = document["bufferViews"][accessor["bufferView"]]
        start = 28 + json_length + view["byteOffset"] + accessor["byteOffset"]
        stride = view.get("byteStride", struct.calcsize(code))
        return [struct.unpack_from(code, data, start + i * stride) for i in range(accessor["count"])]

    meshes = {}
    for mesh in document.get("meshes", []):
        for part in mesh["primitives"]:
            layout = [("POSITION", "<3f"), ("NORMAL", "<3f"), ("COLOR_0", "<4H")]
            vertices = list(zip(*(values(part["attributes"][name], code) for name, code in layout), strict=True))
            corners = [vertices[index] for (index,) in values(part["indices"], "<I")]
            material = document["materials"][part["material"]]["name"]
            meshes.setdefault(mesh["name"], []).extend(
                (material, corners[i : i + 3]) for i in range(0, len(corners), 3)
            )
    return document, meshes


def across(a, b, c):
    u, v = ([q - p for p, q in zip(a, end, strict=True)] for end in (b, c))
    return [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def closed_volume(triangles):
    edges = sorted((corners[i - 1], corners[i]) for corners in triangles for i in range(3))
    assert edges == sorted((b, a) for a, b in edges), "the mesh is not closed"
    return sum(dot(corners[0], across(*corners)) for corners in triangles) / 6


class Exports(ProgramTest):
    def coast(self, kind):
        """A region of an Earth-sized planet that falls to the sea by 1 in 10, from west to east."""
        rise = math.pi * EARTH / 1800 / 10
        name = self.write(struct.pack("<3600f", *(rise * max(min(1799.5 - x, 3), -3) for x in range(3600))))
        planet = ["--terrain", kind, *PLANET, "--heightmap", name, "--heightmap-raw", "3600x1:f32le", "--detail", 0]
        return [*planet, "--height-scale", 1, "--at", "0,0,0", "--extent", 30]

    def obj_triangles(self, name):
        lines = [line.split() for line in (self.folder / name).read_text().splitlines()]
        points = [tuple(map(float, line[1:4])) for line in lines if line[0] == "v"]
        return [[points[int(index) - 1] for index in line[1:]] for line in lines if line[0] == "f"]

    def test_a_glb_has_closed_ground_with_normals_and_materials_and_a_sea_apart(self):
        for kind in KINDS:
            report = self.json("export", *self.coast(kind), "-o", "r.glb")
            _, meshes = read_glb(self.folder / "r.glb")
            ground = [[corner[0] for corner in corners] for _, corners in meshes["ground"]]
            self.assertEqual(len(ground), report["triangles"])
            self.assertAlmostEqual(closed_volume(ground) / (30 * 30 * 15), 1, delta=0.04)
            for _, corners in meshes["ground"] + meshes["sea"]:
                facing = across(*(corner[0] for corner in corners))
                self.assertTrue(all(dot(normal, facing) > 0.59 * math.hypot(*facing) for _, normal, _ in corners))
            # Sand's red is 214 in sRGB.
            self.assertIn(44_069, {corners[0][2][0] for material, corners in meshes["ground"] if material == "sand"})
            east, up, _ = zip(*(corner[0] for _, corners in meshes["sea"] for corner in corners), strict=True)
            self.assertTrue(-3 < min(east) <= 0.01 and max(east) == 15 and -0.2 < min(up) < max(up) + 1e-3 < 0)

    def test_a_planets_sea_is_a_sphere_and_dry_and_empty_planets_have_none(self):
        self.succeeds("export", "--radius", 300, "--seed", 7, "--level", 4, "-o", "p.glb")
        for _, corners in read_glb(self.folder / "p.glb")[1]["sea"]:
            self.assertAlmostEqual(math.hypot(*corners[0][0]), 300, delta=0.2)
            self.assertGreater(dot(corners[0][0], corners[0][1]), 290)
        for preset, names in [("moon", ["ground"]), ("void", [])]:
            self.succeeds("export", "--radius", 300, "--preset", preset, "--level", 4, "-o", "p.glb")
            self.assertEqual(list(read_glb(self.folder / "p.glb")[1]), names)

    def test_simplifying_keeps_a_region_closed_and_its_size(self):
        for kind in KINDS:
            region = ["--terrain", kind, *PLANET, "--land", 1, "--at", "26.565,0", "--extent", 30]
            whole = self.json("export", *region, "-o", "a.obj")
            tenth = self.json("export", *region, "--simplify", 0.1, "-o", "b.obj")
            self.assertAlmostEqual(tenth["triangles"] / whole["triangles"], 0.1, delta=0.05)
            before, after = (closed_volume(self.obj_triangles(name)) for name in ("a.obj", "b.obj"))
            self.assertAlmostEqual(after / before, 1, delta=0.03)
        self.fails(2, "--simplify must be from 0.001 to 1", "export", "--simplify", 50, "-o", "x.stl")

    def assert_printable(self, *words):
        """Returns the volume of an export in which every edge has two triangles, one each way."""
        self.succeeds("export", *words, "-o", "p.stl")
        faces = struct.iter_unpack("<12fH", (self.folder / "p.stl").read_bytes()[84:])
        triangles = [(face[3:6], face[6:9], face[9:12]) for face in faces]
        edges = {(corners[i - 1], corners[i]) for corners in triangles for i in range(3)}
        self.assertEqual(len(edges), 3 * len(triangles), words)
        self.assertTrue(all((b, a) in edges for a, b in edges), words)
        return sum(dot(corners[0], across(*corners)) for corners in triangles) / 6

    def test_every_edge_has_two_triangles(self):
        for kind in KINDS:
            for options in ([], ["--level", 1], ["--simplify", 0.05]):
                self.assert_printable("--terrain", kind, "--seed", 3, "--radius", 48, *options)

    def test_a_block_that_reaches_under_the_bedrock_is_whole(self):
        for extent, level in [(80, 0), (80, 2), (170, 1), (200, 1), (240, 2)]:
            region = ["--radius", 100, "--seed", 5, "--preset", "ball", "--at", "10,10", "--extent", extent]
            blocks, smooth = (self.assert_printable(*region, "--level", level, "--terrain", kind) for kind in KINDS)
            self.assertAlmostEqual(blocks / smooth, 1, delta=0.02)

    def test_a_pit_down_to_bedrock_has_a_floor_at_every_level(self):
        self.succeeds("new", "w", "--radius", 200, "--seed", 5, "--preset", "ball")
        self.succeeds("edit", "w", "dig", "--at", "-35,-135", "--size", 90)
        for level in (2, 3, 4):
            self.assertAlmostEqual(self.assert_printable("w", "--level", level) / 32.4e6, 1, delta=0.02)

    def test_what_stands_on_the_floor_of_a_void_is_closed(self):
        self.succeeds("new", "w", "--radius", 53, "--preset", "void")
        self.succeeds("edit", "w", "build", "--at", "10,10,-16", "--size", 8)
        for level in (0, 1):
            self.assertGreater(self.assert_printable("w", "--level", level), 800)

    def test_z_can_be_up(self):
        self.succeeds("export", *self.coast("smooth"), "-o", "y.obj")
        self.succeeds("export", *self.coast("smooth"), "--up", "z", "-o", "z.obj")
        turned = [[(x, -z, y) for x, y, z in corners] for corners in self.obj_triangles("y.obj")]
        self.assertEqual(self.obj_triangles("z.obj"), turned)

    def test_regions_pass_the_independent_checker(self):
        checker = self.shared_data().parent / "tools" / "meshcheck"
        for kind in KINDS:
            for name in ("r.ply", "r.stl"):
                self.succeeds("export", *self.coast(kind), "--simplify", 0.3, "-o", name)
                subprocess.run([sys.executable, checker, self.folder / name], check=True, capture_output=True)

    def test_assimp_loads_every_format(self):
        if not shutil.which("assimp"):
            self.skipTest("assimp is not installed")
        for name in ("r.glb", "r.obj", "r.ply", "r.stl"):
            report = self.json("export", *self.coast("hex"), "-o", name)
            result = subprocess.run(
                ["assimp", "info", self.folder / name, "-r"], check=True, capture_output=True, text=True
            )
            (faces,) = (int(line.split()[1]) for line in result.stdout.splitlines() if line.startswith("Faces:"))
            sea = len(read_glb(self.folder / name)[1]["sea"]) if name == "r.glb" else 0
            self.assertEqual(faces, report["triangles"] + sea)
