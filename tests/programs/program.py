"""Runs the terrella program, and reads what it writes, with none of its code."""

import json
import os
import struct
import subprocess
import tempfile
import time
import unittest
import zlib
from pathlib import Path

TERRELLA = os.environ["TERRELLA"]
SERVER = TERRELLA + "-server"
KINDS = ("hex", "smooth")
EARTH = 6_371_000


def read_png(path):
    """Returns the width, the height and the RGB bytes."""
    data = Path(path).read_bytes()
    width, height, depth, colour = struct.unpack(">IIBB", data[16:26])
    assert (depth, colour) == (8, 2)
    packed, at = b"", 8
    while at < len(data):
        (size,) = struct.unpack(">I", data[at : at + 4])
        if data[at + 4 : at + 8] == b"IDAT":
            packed += data[at + 8 : at + 8 + size]
        at += size + 12
    raw, stride = zlib.decompress(packed), 3 * width
    pixels, above = bytearray(), bytearray(stride + 3)
    for y in range(height):
        method = raw[y * (stride + 1)]
        row = bytearray(3) + raw[y * (stride + 1) + 1 : (y + 1) * (stride + 1)]
        for i in range(3, stride + 3):
            a, b, c = row[i - 3], above[i], above[i - 3]
            if method == 4:
                guess = min((abs(b - c), 0, a), (abs(a - c), 1, b), (abs(a + b - 2 * c), 2, c))[2]
            else:
                guess = (0, a, b, (a + b) // 2)[method]
            row[i] = (row[i] + guess) & 255
        pixels += row[3:]
        above = row
    return width, height, bytes(pixels)


def share_that_differs(first, second, by=24):
    return sum(abs(a - b) > by for a, b in zip(first, second, strict=True)) / len(first)


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.launcher = []
        self.env = os.environ | {
            "XDG_DATA_HOME": str(self.folder / "data"),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            "XDG_CONFIG_HOME": str(self.folder / "config"),
        }

    def write(self, data, name="map.dat"):
        (self.folder / name).write_bytes(data)
        return name

    def run_program(self, *words, program=TERRELLA, **options):
        command = [*self.launcher, program, *map(str, words)]
        return subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, text=True, **options)

    def start(self, *words, program=TERRELLA, **options):
        command = [*self.launcher, program, *map(str, words)]
        process = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def serve(self, *words, program=SERVER, stderr=subprocess.DEVNULL):
        """Returns the server and its address."""
        server = self.start(*words, "--port", 0, program=program, stdin=subprocess.PIPE, stderr=stderr)
        line = server.stdout.readline()
        self.assertRegex(line, r"^listening on 127\.0\.0\.1:\d+\n$")
        return server, line.split()[-1]

    @staticmethod
    def ask(server, command):
        """Returns the first line of the console's answer."""
        print(command, file=server.stdin, flush=True)
        return server.stdout.readline()

    def eventually(self, what, condition):
        """The limit is only there to end a test that has failed."""
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.05)

    def use_faulty_driver(self):
        self.env["LD_PRELOAD"] = os.environ["TERRELLA_FAULTY_DRIVER"]

    def succeeds(self, *words, **options):
        result = self.run_program(*words, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def json(self, *words):
        return json.loads(self.succeeds(*words, "--json").stdout)

    def fails(self, status, cause, *words, **options):
        result = self.run_program(*words, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        self.assertIn(cause, result.stderr)
        return result

    def shared_data(self):
        if "TERRELLA_TEST_DATA" not in os.environ:
            self.skipTest("TERRELLA_TEST_DATA is not set")
        return Path(os.environ["TERRELLA_TEST_DATA"])
