"""Uses a world in PostgreSQL from the command line, and reads a server's metrics."""

import re
import subprocess
import urllib.error
import urllib.request

from database import DatabaseTest
from program import KINDS, SERVER


def fetch(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as answer:
            return answer.status, answer.read().decode()
    except urllib.error.HTTPError as failure:
        return failure.code, failure.read().decode()


class Postgres(DatabaseTest):
    def test_commands_take_a_url_and_a_backup_goes_either_way(self):
        for kind in KINDS:
            url = self.schema(kind)
            self.succeeds("new", url, "--terrain", kind, "--radius", 425, "--seed", 3)
            untouched = self.json("info", url)["content_hash"]
            self.succeeds("edit", url, "--script", "-", input="dig --at 10,10 --size 4\nbuild --at 80,0 --size 3\n")
            self.succeeds("export", url, "-o", f"{kind}.ply", "--at", "10,10", "--extent", 10)
            edited = self.json("info", url)["content_hash"]
            self.assertEqual(self.json("backup", url, kind)["content_hash"], edited)
            copy = self.schema(f"copy_of_{kind}")
            self.assertEqual(self.json("backup", kind, copy)["content_hash"], edited)
            self.succeeds("check", copy)
            for _ in range(2):
                self.succeeds("undo", copy)
            self.assertEqual(self.json("info", copy)["content_hash"], untouched)
            self.assertEqual(self.json("info", url)["content_hash"], edited)
            self.fails(1, "never overwritten", "new", url)
            self.assertEqual(self.json("fleet", url), {"servers": []})
        self.fails(1, "holds no Terrella world", "info", self.url)
        self.fails(2, "only a world in PostgreSQL", "fleet", "hex")

    def test_no_message_shows_a_password(self):
        guarded = self.url.replace("terrella@", "terrella:hunter2@")
        self.succeeds("new", guarded, "--preset", "ball", "--radius", 53)
        nowhere = f"?host={self.folder}"
        for words in (
            ("new", guarded),
            ("undo", guarded),
            ("undo", f"{self.url}&password=hunter2"),
            ("info", guarded, "--seed", 1),
            ("info", "w", guarded),
            (guarded,),
            ("info", f"postgresql://ann:hunter2@/db{nowhere}"),
            ("info", f"postgresql://ann:x@hunter2@/db{nowhere}"),
            ("info", f"postgresql://ann:hunter2%zz@/db{nowhere}"),
            ("fleet", f"postgres://ann@/db{nowhere}&password=hunter2&colour=red"),
        ):
            result = self.run_program(*words)
            self.assertNotEqual(result.returncode, 0)
            self.assertNotIn("hunter2", result.stdout + result.stderr)
        self.assertNotIn("hunter2", self.fails(2, "another planet", guarded, "--radius", 99, program=SERVER).stderr)

    def test_metrics_and_health_are_served_with_or_without_a_database(self):
        for world in ("w", self.url):
            options = ("--preset", "ball", "--radius", 425, "--seed", 1, "--metrics", 0)
            server, address = self.serve(world, *options, stderr=subprocess.PIPE)
            site = re.search(r"(http://127\.0\.0\.1:\d+)/metrics", server.stderr.readline())[1]

            def metric(name, site=site):
                return float(re.search(rf"^terrella_{name} (.*)", fetch(f"{site}/metrics")[1], re.MULTILINE)[1])

            bots = self.start("bots", "--connect", address, "--count", 2, "--seconds", 600)
            self.eventually("bots play", lambda: metric("players") == 2 and metric("edits_total") > 0)
            self.eventually("it saves", lambda: metric("saves_total") > 0)
            self.assertGreater(min(metric("tick_seconds_count"), metric("sent_bytes_total")), 0)
            self.assertEqual(metric("leases") > 0, world == self.url)
            self.assertEqual(fetch(f"{site}/health"), (200, "ok\n"))
            self.assertEqual(fetch(f"{site}/other")[0], 404)
            self.fails(1, "cannot serve metrics", "x", "--seed", 1, "--port", 0, "--metrics", site[7:], program=SERVER)
            bots.kill()
        self.database("stop")
        self.eventually("it is unwell", lambda: fetch(f"{site}/health") == (503, "it cannot reach its database\n"))
        self.database("start")
        self.eventually("it is well", lambda: fetch(f"{site}/health")[0] == 200)
