"""An X server of a test's own, with keys, a mouse and a view of its screen."""

import os
import signal
import sqlite3
import struct
import subprocess
import tempfile
from pathlib import Path

from program import ProgramTest, share_that_differs


class WindowTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.errors = self.folder / "errors"
        self.use_new_display()

    def use_new_display(self):
        frames = Path(tempfile.mkdtemp(dir=self.folder))
        number, for_server = os.pipe()
        server = ["Xvfb", "-displayfd", str(for_server), "-screen", "0", "640x480x24", "-fbdir", frames]
        self.background([*server, "-nolisten", "tcp", "-noreset", "-br"], pass_fds=[for_server])
        os.close(for_server)
        with os.fdopen(number) as pipe:
            self.env["DISPLAY"], self.frames = ":" + pipe.readline().strip(), frames
        # Only the software driver can show a picture on Xvfb, so the validation layer is tried on that.
        self.env |= {"SDL_VIDEODRIVER": "x11", "TERRELLA_VALIDATE": "1", "MESA_VK_WSI_DEBUG": "sw"}

    def background(self, command, **options):
        process = subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def start_window_manager(self):
        self.background(["openbox"])
        self.eventually(
            "the window manager",
            lambda: subprocess.run(["xdotool", "get_num_desktops"], env=self.env, capture_output=True).returncode == 0,
        )

    def open_window(self, *words, ready=True, **options):
        with self.errors.open("a") as errors:
            game = self.start(*words, "--size", "640x480", stderr=errors, **options)
        if ready:
            self.assertEqual(game.stdout.readline(), "ready\n", self.errors.read_text())
        return game

    def stop(self, game):
        game.send_signal(signal.SIGTERM)
        self.ended_cleanly(game)

    def ended_cleanly(self, game):
        self.assertEqual(game.wait(timeout=60), 0, self.errors.read_text())
        self.assertNotIn("validation", self.errors.read_text())

    def xdotool(self, line):
        return subprocess.run(
            ["xdotool", *line.split()], env=self.env, check=True, capture_output=True, timeout=60
        ).stdout

    def screen(self, left=220, top=140, right=420, bottom=340):
        """The green of every second pixel in a rectangle, read from the server's frame buffer."""
        data = (self.frames / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, stride = header[0] + 12 * header[19], header[12]
        return b"".join(data[start + y * stride :][4 * left + 1 : 4 * right : 8] for y in range(top, bottom, 2))


class PlayTest(WindowTest):
    """The sandbox, with a count of its frames and a view of its world file."""

    def setUp(self):
        super().setUp()
        self.use_faulty_driver()

    def wait_for_frames(self, count=4):
        """Until all that was typed has been heard and drawn, however slowly that goes."""
        shown = self.folder / f"frames-{self.watched.pid}"
        target = (shown.stat().st_size if shown.exists() else 0) + count
        self.eventually("frames are drawn", lambda: shown.exists() and shown.stat().st_size >= target)

    def blurred_screen(self):
        """In squares of 20 pixels, so that grass in the wind makes no difference."""
        green = self.screen()
        return [
            sum(sum(green[(top + y) * 100 + left :][:10]) for y in range(10)) // 100
            for top in range(0, 100, 10)
            for left in range(0, 100, 10)
        ]

    def steady_screen(self):
        for _ in range(100):
            before = self.blurred_screen()
            self.wait_for_frames(8)
            if share_that_differs(before, self.blurred_screen(), by=12) == 0:
                return before
        self.fail("the picture never settled")

    def play(self, *words, **options):
        self.watched = self.open_window("play", *words, **options)
        return self.watched

    def stored(self, world, sql):
        database = sqlite3.connect(self.folder / world)
        row = database.execute(sql).fetchone()
        database.close()
        return row

    def player(self, world, columns):
        self.eventually("the player is saved", lambda: self.stored(world, "SELECT 1 FROM players"))
        return self.stored(world, f"SELECT {columns} FROM players")

    def edits(self, world):
        return self.json("info", world)["edits"]

    def click(self, x, y):
        for action in (f"mousemove {x} {y}", "mousedown 1"):
            self.xdotool(action)
            self.wait_for_frames()
        self.xdotool("mouseup 1")
