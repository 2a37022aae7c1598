"""`terrella model`, on files made here and on other people's."""

import base64
import json
import math
import struct

from program import ProgramTest

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 2, 0)]
FLOAT, BYTE, SHORT = (5126, "f"), (5121, "B"), (5123, "H")


class Gltf:
    """One triangle, with neither normals nor indices."""

    def __init__(self):
        self.bytes = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "nodes": [{"mesh": 0}]}
        self.primitive = {"attributes": {"POSITION": self.accessor(CORNERS)}}
        self.json |= {"meshes": [{"primitives": [self.primitive]}], "scenes": [{"nodes": [0]}], "scene": 0}

    def view(self, rows, kind=FLOAT, padding=0):
        packed = [struct.pack(f"<{len(row)}{kind[1]}", *row) + b"\xff" * padding for row in rows]
        view = {"buffer": 0, "byteOffset": len(self.bytes), "byteLength": sum(map(len, packed))}
        self.json["bufferViews"].append(view | ({"byteStride": len(packed[0])} if padding else {}))
        self.bytes += b"".join(packed) + b"\0" * (-view["byteLength"] % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, kind=FLOAT, padding=0, **more):
        shape = {1: "SCALAR", 16: "MAT4"}.get(len(rows[0]), f"VEC{len(rows[0])}")
        accessor = {"bufferView": self.view(rows, kind, padding), "componentType": kind[0], "count": len(rows)}
        self.json["accessors"].append(accessor | {"type": shape} | more)
        return len(self.json["accessors"]) - 1

    def animate(self, path, interpolation, rows, node=0):
        sampler = {"input": self.accessor([(0,), (2,)]), "output": self.accessor(rows), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.json["animations"] = [{"name": "go", "samplers": [sampler], "channels": [channel]}]
        return self

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.bytes).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.bytes), "uri": uri}]}, indent=1)


class Models(ProgramTest):
    def report(self, model, *words):
        if isinstance(model, Gltf):
            (self.folder / "m.gltf").write_text(model.text())
            model = self.folder / "m.gltf"
        return self.json("model", model, *words)

    def spans(self, model, low, high, seconds=None, animation="go"):
        bounds = self.report(model, *(() if seconds is None else ("--animation", animation, "--time", seconds)))[
            "bounds"
        ]
        for found, expected in zip(bounds["min"] + bounds["max"], low + high, strict=True):
            self.assertAlmostEqual(found, expected, delta=0.002, msg=bounds)

    def test_strided_normalised_and_sparse_accessors(self):
        model = Gltf()
        model.primitive["attributes"]["POSITION"] = model.accessor(CORNERS, padding=8)
        self.spans(model, (0, 0, 0), (1, 2, 0))
        model.json["accessors"][-1]["sparse"] = {
            "count": 1,
            "indices": {"bufferView": model.view([(1,)], SHORT), "componentType": SHORT[0]},
            "values": {"bufferView": model.view([(5, 0, -1)])},
        }
        self.spans(model, (0, 0, -1), (5, 2, 0))
        del model.json["accessors"][-1]["bufferView"]
        self.spans(model, (0, 0, -1), (5, 0, 0))
        rows = [(0, 0, 0), (65535, 0, 0), (0, 13107, 0)]
        model.primitive["attributes"]["POSITION"] = model.accessor(rows, SHORT, 2, normalized=True)
        self.spans(model, (0, 0, 0), (1, 0.2, 0))

    def test_matrices_mirrors_and_a_mesh_that_is_placed_twice(self):
        model = Gltf()
        mirror = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -3, 0, 0, 1]
        model.json["nodes"] = [{"mesh": 0, "children": [1], "scale": [2, 2, 2]}, {"mesh": 0, "matrix": mirror}]
        self.assertEqual(self.report(model)["triangles"], 2)
        self.spans(model, (-8, 0, 0), (2, 4, 0))

    def test_each_interpolation(self):
        ends = [(0, 0, 0), (0, 0, 8)]
        self.spans(Gltf().animate("translation", "STEP", ends), (0, 0, 0), (1, 2, 0), 1.9)
        self.spans(Gltf().animate("translation", "LINEAR", ends), (0, 0, 2), (1, 2, 2), 0.5)
        self.spans(Gltf().animate("translation", "LINEAR", ends), (0, 0, 8), (1, 2, 8), 2)
        spline = [(0, 0, 0), ends[0], (0, 0, 4), (0, 0, 0), ends[1], (0, 0, 0)]
        self.spans(Gltf().animate("translation", "CUBICSPLINE", spline), (0, 0, 5), (1, 2, 5), 1)
        # The short way round, at an even pace, although the second is given by its negative.
        turn = Gltf().animate("rotation", "LINEAR", [(0, 0, 0, 1), (0, -(0.5**0.5), 0, -(0.5**0.5))])
        self.spans(turn, (0, 0, -math.sin(math.pi / 8)), (math.cos(math.pi / 8), 2, 0), 0.5)

    def test_morphs_and_weights_that_do_not_sum_to_one(self):
        model = Gltf()
        model.primitive["targets"] = [{"POSITION": model.accessor([(0, 0, 4)] * 3)}]
        self.spans(model.animate("weights", "LINEAR", [(0,), (1,)]), (0, 0, 1), (1, 2, 1), 0.5)
        model = Gltf()
        model.primitive["attributes"]["JOINTS_0"] = model.accessor([(0, 1, 0, 0)] * 3, BYTE)
        model.primitive["attributes"]["WEIGHTS_0"] = model.accessor([(30, 10, 0, 0)] * 3, BYTE, normalized=True)
        model.json["nodes"] = [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {}, {"translation": [0, 0, 4]}]
        model.json |= {"skins": [{"joints": [1, 2]}], "scenes": [{"nodes": [0, 1, 2]}]}
        self.spans(model, (0, 0, 1), (1, 2, 1))

    def test_vertices_are_shared_and_pictures_that_nothing_shows_are_not_read(self):
        model = Gltf()
        model.primitive["attributes"]["POSITION"] = model.accessor(CORNERS * 30_000)
        model.primitive["indices"] = model.accessor([(0,), (1,), (2,)], SHORT)
        model.json["meshes"][0]["primitives"] *= 60
        model.json["images"] = [{"bufferView": 0, "mimeType": "image/webp"}]
        self.assertEqual(self.report(model)["triangles"], 60)

        model.primitive["material"] = 0
        model.json |= {"materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}]}
        self.fails(1, "picture '0' cannot be read", "model", self.write(model.text().encode(), "m.gltf"))
        model.json["bufferViews"][0]["byteOffset"] = 50_000_000
        self.fails(1, "past the end", "model", self.write(model.text().encode(), "m.gltf"))

    def test_a_file_as_an_editor_saves_it_and_broken_ones(self):
        path = self.folder / "M.GLTF"
        path.write_bytes(b"\xef\xbb\xbf" + Gltf().text().replace("\n", "\r\n").encode())
        self.spans(path, (0, 0, 0), (1, 2, 0))
        faults = [
            lambda model: model.json["accessors"][0].update(count=4),
            lambda model: model.json["nodes"][0].update(children=[0]),
            lambda model: model.primitive.update(indices=model.accessor([(0,), (1,), (3,)], SHORT)),
            lambda model: model.primitive.update(attributes={"POSITION": 7}),
            lambda model: model.json.update(extensionsRequired=["KHR_draco_mesh_compression"]),
        ]
        for fault in faults:
            fault(model := Gltf())
            path.write_text(model.text())
            self.fails(1, "M.GLTF", "model", path)

    def test_other_peoples_files(self):
        data = self.shared_data() / "gltf"
        counts = {"Fox.glb": 576, "SimpleSkin.gltf": 8, "BoxInterleaved.glb": 12, "TextureCoordinateTest.glb": 10}
        for name, triangles in (counts | {"box_sparse.glb": 12}).items():
            self.assertEqual(self.report(data / name)["triangles"], triangles, name)
        fox = data / "Fox.glb"
        clips = [(clip["name"], round(clip["seconds"], 3)) for clip in self.report(fox)["animations"]]
        self.assertEqual(clips, [("Survey", 3.417), ("Walk", 0.708), ("Run", 1.158)])
        self.spans(fox, (-12.593, -0.122, -88.095), (12.593, 78.907, 66.625))
        self.spans(fox, (-12.641, -1.113, -91.448), (12.545, 75.475, 69.982), 0.3, "Walk")
