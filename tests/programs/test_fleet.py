"""Troubles a fleet while bots travel on it. With TERRELLA_LONG, there are 60 of them, for ten minutes."""

import json
import os
import random
import signal
import subprocess
import sys
import time

from database import SCRIPTS, DatabaseTest
from program import EARTH, SERVER

IS_LONG = "TERRELLA_LONG" in os.environ
BOTS, SECONDS = (60, 600) if IS_LONG else (9, 60)


class Fleet(DatabaseTest):
    def add_server(self):
        log = self.enterContext(open(self.folder / f"{time.monotonic()}.log", "w"))
        server, address = self.serve(self.url, "--travel", "everyone", stderr=log)
        self.servers[address] = server
        return address

    def fleet(self):
        return {row["address"]: row["players"] for row in self.json("fleet", self.url)["servers"]}

    def wait_until_whole(self):
        """Every bot is on exactly one server, and no saved edit has gone."""

        def is_whole():
            fleet = self.fleet()
            return self.bots.poll() is not None or (fleet.keys() == self.servers.keys() and sum(fleet.values()) == BOTS)

        self.eventually("the fleet has every bot", is_whole)
        edits = self.json("info", self.url)["edits"]
        self.assertGreaterEqual(edits, self.edits)
        self.edits = edits

    def busiest(self):
        fleet = self.fleet()
        return max(self.servers, key=lambda address: fleet.get(address, 0))

    def kill_one(self):
        self.servers.pop(self.busiest()).kill()
        self.wait_until_whole()
        self.add_server()

    def replace_one(self):
        server = self.servers.pop(self.busiest())
        server.terminate()
        self.assertEqual(server.wait(), 0)
        self.add_server()

    def pause_one_past_its_lease(self):
        address = self.busiest()
        server = self.servers.pop(address)
        server.send_signal(signal.SIGSTOP)
        self.wait_until_whole()
        server.send_signal(signal.SIGCONT)
        self.servers[address] = server

    def restart_the_database(self):
        self.database("crash")
        time.sleep(4)
        self.database("start")

    def test_nothing_is_lost_or_doubled_whatever_befalls_its_servers(self):
        self.succeeds(
            "new", self.url, "--terrain", os.environ.get("TERRELLA_KIND", "hex"), "--radius", EARTH, "--seed", 7
        )
        self.servers, self.edits = {}, 0
        first, *_ = (self.add_server() for _ in range(3))
        habits = ("--count", BOTS, "--seconds", SECONDS, "--group", 3, "--travel", 20, "--edits-per-second", 2)
        self.bots = self.start("bots", "--connect", first, *habits, "--json", stderr=subprocess.PIPE)
        troubles = [self.kill_one, self.replace_one, self.pause_one_past_its_lease, self.restart_the_database]
        choose, began = random.Random(1), time.monotonic()
        self.wait_until_whole()
        while True:
            for trouble in choose.sample(troubles, len(troubles)):
                time.sleep(10 if IS_LONG else 2)
                since = time.monotonic()
                trouble()
                self.wait_until_whole()
                print(
                    f"{trouble.__name__}: whole after {time.monotonic() - since:.1f} s", self.fleet(), file=sys.stderr
                )
            if not IS_LONG or time.monotonic() - began > SECONDS - 90:
                break

        report, complaint = self.bots.communicate()
        print(report, file=sys.stderr)
        self.assertEqual(self.bots.returncode, 0, complaint)
        found = json.loads(report)
        self.assertEqual((found["connected"], found["chunks_mismatched"]), (BOTS, 0))
        self.assertGreater(min(found["handovers"], found["reconnects"], found["chunks_compared"], self.edits), 0)
        for server in self.servers.values():
            server.terminate()
        self.assertEqual([server.wait() for server in self.servers.values()], [0] * 3)
        self.assertEqual(self.fleet(), {})
        self.assertGreaterEqual(self.json("info", self.url)["edits"], self.edits)
        # The world's hash is the sum of what each save added, so this finds any edit that was written over.
        self.succeeds("check", self.url)

    def test_the_script_starts_a_fleet_and_stops_it_cleanly(self):
        self.database("stop")
        self.env |= {"TERRELLA_SERVER": SERVER}
        words = ("--folder", self.cluster, "--port", 0, "--", "--preset", "ball", "--radius", 425)
        script = self.start(*words, program=SCRIPTS / "fleet")
        self.addCleanup(script.terminate)
        while "Ctrl" not in (line := script.stdout.readline()):
            self.assertTrue(line)
        self.assertEqual(len(self.fleet()), 3)
        script.terminate()
        self.assertEqual(script.wait(), 0)
        self.fails(1, "cannot reach the database", "fleet", self.url)
        self.database("start")
        self.assertEqual(self.fleet(), {})
