"""Runs terrella-server and terrella bots as an operator would, on loopback."""

import json
import signal
import stat
import subprocess
import time

from program import KINDS, SERVER, ProgramTest


class Server(ProgramTest):
    def server_fails(self, status, cause, *words):
        self.fails(status, cause, *words, program=SERVER)

    def test_bots_agree_with_the_server_which_saves_on_a_signal(self):
        for kind, stop in zip(KINDS, (signal.SIGINT, signal.SIGTERM), strict=True):
            server, address = self.serve(kind, "--terrain", kind, "--radius", 425, "--seed", 3)
            bots = self.json("bots", "--connect", address, "--count", 6, "--seconds", 2, "--group", 3)
            self.assertEqual((bots["connected"], bots["edits_rejected"], bots["chunks_mismatched"]), (6, 0, 0))
            self.assertGreater(min(bots["edits_accepted"], bots["chunks_compared"], bots["bytes_received"]), 10)
            self.assertIn("99th percentile", self.ask(server, "stats"))
            edits = int(self.ask(server, "stats").split()[2])
            server.send_signal(stop)
            self.assertEqual(server.wait(timeout=30), 0)
            self.assertEqual(self.json("info", kind)["edits"], edits)
        self.assertEqual(stat.S_IMODE((self.folder / "data/terrella/server.key").stat().st_mode), 0o600)

    def test_a_kill_loses_at_most_the_last_second(self):
        for kind in KINDS:
            server, address = self.serve(kind, "--terrain", kind, "--radius", 425, "--seed", 3)
            bots = self.start("bots", "--connect", address, "--seconds", 600, stderr=subprocess.DEVNULL)
            while (edits := int(self.ask(server, "stats").split()[2])) < 30:
                self.assertIsNone(bots.poll())
                time.sleep(0.1)
            time.sleep(1)
            server.kill()
            server.wait()
            bots.kill()
            self.succeeds("check", kind)
            self.assertGreaterEqual(self.json("info", kind)["edits"], edits)

    def test_a_config_file_and_a_password_work_however_they_were_saved(self):
        (self.folder / "etc").mkdir()
        (self.folder / "etc/word").write_bytes(b"\xef\xbb\xbfopen sesame\r\n\r\n")
        (self.folder / "right").write_text("open sesame")
        (self.folder / "wrong").write_text("open barley\n")
        (self.folder / "etc/s.toml").write_bytes(
            b'\xef\xbb\xbf[Server]\r\nMax-Players = 2\r\npassword_file = "word"\r\n\r\n[planet]\r\npreset = "BALL"\r\n'
        )
        for _ in range(2):
            server, address = self.serve("w", "--config", "etc/s.toml")
            bots = ("bots", "--connect", address, "--seconds", 0, "--json", "--password-file")
            self.fails(1, "the password is wrong", *bots, "wrong")
            full = self.fails(1, "the server is full", *bots, "right", "--count", 3)
            self.assertEqual(json.loads(full.stdout)["connected"], 2)
            self.server_fails(1, "in use", "w")
            self.server_fails(1, "cannot listen", "other", "--seed", 1, "--port", address.split(":")[1])
            self.assertEqual(self.ask(server, "stop"), "stopping\n")
            self.assertEqual(server.wait(timeout=30), 0)
        self.assertEqual(self.json("info", "w")["preset"], "ball")

    def test_the_console_tells_the_time_that_was_set(self):
        server, _ = self.serve("w", "--preset", "ball", "--radius", 53)
        for hour, clock in [(8.2, "08:12"), (0.999, "01:00"), (24, "00:00")]:
            self.assertEqual(self.ask(server, f"time {hour}"), f"it is {clock}\n")

    def test_wrong_usage_names_its_cause_and_makes_nothing(self):
        (self.folder / "s.toml").write_text("[server]\nmax_brush = 99\n")
        (self.folder / "typo.toml").write_text("prot = 1\n")
        (self.folder / "empty").write_text("\n")
        self.server_fails(2, "WORLD is required")
        self.server_fails(2, "--port must be from 0 to 65535", "w", "--port", 70000)
        self.server_fails(2, "s.toml:2: max_brush", "w", "--config", "s.toml")
        self.server_fails(2, "did you mean 'port'", "w", "--config", "typo.toml")
        self.server_fails(1, "empty: must hold a password", "w", "--password-file", "empty")
        self.assertFalse((self.folder / "w").exists())
        self.succeeds("new", "w", "--seed", 1)
        self.server_fails(2, "holds another planet", "w", "--seed", 2)
        self.fails(2, "--connect", "bots")
        self.fails(2, "--connect: the port", "bots", "--connect", "127.0.0.1:0")

    def test_it_links_no_graphics(self):
        libraries = subprocess.run(["ldd", SERVER], capture_output=True, text=True, check=True).stdout.lower()
        self.assertIn("enet", libraries)
        self.assertNotRegex(libraries, "vulkan|sdl|x11|imgui")
