"""A server's tick times and traffic under bots that each edit five times a second, on a 3.4 km planet."""

import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from measure import terrella
from saves import ordinary_digging

# The server's figures cover its last 30 seconds.
SECONDS = 40


@dataclass
class Load:
    median_seconds: float
    p99_seconds: float
    interval: float
    edits_per_second: float
    kilobytes_per_second: float
    mismatched: int


def ask(server: subprocess.Popen[str], command: str) -> str:
    assert server.stdout is not None
    print(command, file=server.stdin, flush=True)
    return server.stdout.readline()


def names_on(server: subprocess.Popen[str]) -> list[str]:
    assert server.stdout is not None
    lines = [server.stdout.readline() for _ in range(int(ask(server, "list").split()[0]))]
    return [line.split()[0] for line in lines if "joining" not in line]


def run(world: str, groups: int, size: int) -> Load:
    """The server has one core to itself, and the bots have the rest."""
    count = groups * size
    cores = sorted(os.sched_getaffinity(0))
    program = os.environ["TERRELLA"]
    serve = ["taskset", "-c", str(cores[0]), f"{program}-server", world, "--port", "0"]
    pipe = subprocess.PIPE
    with subprocess.Popen(serve, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        address = server.stdout.readline().split()[-1]
        play = ["taskset", "-c", ",".join(map(str, cores[1:] or cores)), program, "bots", "--connect", address]
        play += f"--count {count} --group {count} --seconds {SECONDS} --json".split()
        with subprocess.Popen(play, stdout=pipe, text=True) as bots:
            while len(names := names_on(server)) < count and bots.poll() is None:
                time.sleep(0.1)
            joined = time.monotonic()
            # Groups are put out of each other's sight.
            for number, name in enumerate(names):
                ask(server, f"teleport {name} 10,{number // size * 10}")
            time.sleep(joined + SECONDS - 1 - time.monotonic())
            stats = ask(server, "stats")
            report = json.loads(bots.communicate()[0])
        ask(server, "stop")
    median, p99, _, interval = (float(figure) / 1000 for figure in re.findall(r"([\d.]+) ms", stats))
    edits = report["edits_accepted"] / SECONDS / count
    return Load(median, p99, interval, edits, report["bytes_per_second_each"] / 1000, report["chunks_mismatched"])


def measure(kind: str, groups: int, size: int, stored_edits: int) -> Load:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        world, script = f"{folder}/world", Path(folder, "script")
        script.write_text("".join(ordinary_digging(stored_edits)))
        terrella("new", world, "--terrain", kind, "--seed", 7, "--land", 1)
        terrella("edit", world, "--script", script)
        return run(world, groups, size)
