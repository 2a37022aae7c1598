"""Runs terrella-server and terrella bots as an operator would, on loopback."""

import json
import os
import resource
import signal
import stat
import subprocess

from program import KINDS, SERVER, ProgramTest


class Server(ProgramTest):
    def server_fails(self, status, cause, *words):
        self.fails(status, cause, *words, program=SERVER)

    def edits(self, server):
        return int(self.ask(server, "stats").split()[2])

    def test_bots_agree_with_the_server_which_saves_on_a_signal(self):
        for kind, stop in zip(KINDS, (signal.SIGINT, signal.SIGTERM), strict=True):
            server, address = self.serve(kind, "--terrain", kind, "--radius", 425, "--seed", 3)
            bots = self.json("bots", "--connect", address, "--count", 6, "--seconds", 2, "--group", 3)
            self.assertEqual((bots["connected"], bots["edits_rejected"], bots["chunks_mismatched"]), (6, 0, 0))
            self.assertGreater(min(bots["chunks_compared"], bots["bytes_received"]), 10)
            self.assertLessEqual(self.edits(server), bots["edits_accepted"])
            self.assertIn("99th percentile", self.ask(server, "stats"))
            edits = self.edits(server)
            server.send_signal(stop)
            self.assertEqual(server.wait(timeout=30), 0)
            self.assertEqual(self.json("info", kind)["edits"], edits)
        self.assertEqual(stat.S_IMODE((self.folder / "data/terrella/server.key").stat().st_mode), 0o600)

    def test_edits_are_saved_unasked_and_survive_a_kill(self):
        for kind in KINDS:
            server, address = self.serve(kind, "--terrain", kind, "--radius", 425, "--seed", 3)
            bots = self.start("bots", "--connect", address, "--seconds", 600, stderr=subprocess.DEVNULL)
            self.eventually("the bots edit", lambda: self.edits(server) >= 30)
            edits = self.edits(server)
            self.eventually("their edits are saved", lambda: self.json("info", kind)["edits"] >= edits)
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

    def test_a_closed_terminal_saves_and_stops_it_unless_it_is_under_nohup(self):
        server, _ = self.serve("w", "--preset", "ball", "--radius", 53)
        self.ask(server, "protect home 0,0 5")
        server.send_signal(signal.SIGHUP)
        self.assertEqual(server.wait(), 0)
        self.launcher = ["nohup"]
        server, _ = self.serve("w")
        server.send_signal(signal.SIGHUP)
        self.assertEqual(self.ask(server, "regions"), "1 protected\n")
        server.stdout.readline()
        self.assertEqual(self.ask(server, "save"), "saved\n")

    def test_it_serves_and_stops_while_nothing_reads_its_output(self):
        unread, log = os.pipe()
        self.addCleanup(os.close, unread)
        os.set_blocking(log, False)
        os.write(log, bytes(1 << 20))
        os.set_blocking(log, True)
        server, address = self.serve("w", "--preset", "ball", "--radius", 53, "--seed", 1, stderr=log)
        os.close(log)
        print("help\n" * 200, file=server.stdin, flush=True)
        self.assertEqual(self.json("bots", "--connect", address, "--count", 1, "--seconds", 3)["connected"], 1)
        server.terminate()
        self.assertEqual(server.wait(), 0)

    def test_a_random_seed_is_printed_at_the_start(self):
        server, _ = self.serve("w", "--preset", "ball", stderr=subprocess.PIPE)
        self.assertEqual(server.stderr.readline(), f"seed {self.json('info', 'w')['seed']}\n")

    def test_each_time_that_saving_fails_is_logged(self):
        server, _ = self.serve("w", "--preset", "ball", "--seed", 1, stderr=subprocess.PIPE)
        server.stderr.readline()
        for name in ("one", "two"):
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
            self.ask(server, f"protect {name} 0,0 5")
            self.assertIn("w: cannot read or write it: File too large", server.stderr.readline())
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
            self.assertIn("saving works again", server.stderr.readline())

    def test_the_address_to_bind_may_have_its_port(self):
        self.write(b"port = 1", "s.toml")
        server = self.start("w", "--seed", 1, "--config", "s.toml", "--bind", "127.0.0.1:0", program=SERVER)
        self.assertRegex(server.stdout.readline(), r"^listening on 127\.0\.0\.1:\d{4,5}\n")
        self.server_fails(2, "--bind and --port give different ports", "w", "--bind", "127.0.0.1:4000", "--port", 4001)

    def test_text_and_paths_in_its_files_are_taken_as_they_are(self):
        self.write("it\u2019s\u00a0\n".encode(), "curly")
        self.write("\ufeffit\u2019s".encode("utf-16-le"), "wide")
        self.write(b"it's", "straight")
        text = 'greeting = "Say \u201chello\u201d"\nkey_file\u00a0= "schl\u00fcssel\u2019.key"\npassword_file = "curly"'
        self.write(b"# f\xfcr mich\n" + text.encode(), "s.toml")
        _, address = self.serve("w", "--preset", "ball", "--config", "s.toml")
        self.assertEqual([path.name for path in self.folder.glob("*.key")], ["schl\u00fcssel\u2019.key"])
        bots = ("bots", "--connect", address, "--seconds", 0, "--count", 1, "--password-file")
        self.succeeds(*bots, "wide")
        self.fails(1, "the password is wrong", *bots, "straight")
        self.write(b'key_file = "schl\xfcssel.key"', "s.toml")
        self.server_fails(2, "s.toml:1: key_file has a letter that is not UTF-8", "w", "--config", "s.toml")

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
