"""A server's tick times and traffic under bots that each edit five times a second, on a 3.4 km planet."""

import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass

from measure import KINDS, print_header, print_row

# The server's figures cover its last 30 seconds.
SECONDS = 40


@dataclass
class Crowd:
    groups: int
    size: int


def ask(server: subprocess.Popen[str], command: str) -> str:
    assert server.stdout is not None
    print(command, file=server.stdin, flush=True)
    return server.stdout.readline()


def names_on(server: subprocess.Popen[str]) -> list[str]:
    assert server.stdout is not None
    lines = [server.stdout.readline() for _ in range(int(ask(server, "list").split()[0]))]
    return [line.split()[0] for line in lines if "joining" not in line]


def measure(kind: str, crowd: Crowd, folder: str) -> None:
    """The server has one core to itself, and the bots have the rest."""
    count = crowd.groups * crowd.size
    cores = sorted(os.sched_getaffinity(0))
    terrella = os.environ["TERRELLA"]
    serve = ["taskset", "-c", str(cores[0]), f"{terrella}-server", f"{folder}/{kind}-{crowd.groups}-{count}"]
    serve += f"--terrain {kind} --seed 7 --land 1 --port 0".split()
    pipe = subprocess.PIPE
    with subprocess.Popen(serve, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout is not None
        address = server.stdout.readline().split()[-1]
        play = ["taskset", "-c", ",".join(map(str, cores[1:] or cores)), terrella, "bots", "--connect", address]
        play += f"--count {count} --group {count} --seconds {SECONDS} --json".split()
        with subprocess.Popen(play, stdout=pipe, text=True) as bots:
            while len(names := names_on(server)) < count and bots.poll() is None:
                time.sleep(0.1)
            joined = time.monotonic()
            # Groups are put out of each other's sight.
            for number, name in enumerate(names):
                ask(server, f"teleport {name} 10,{number // crowd.size * 10}")
            time.sleep(joined + SECONDS - 1 - time.monotonic())
            stats = ask(server, "stats")
            report = json.loads(bots.communicate()[0])
        ask(server, "stop")
    median, p99, _, interval = map(float, re.findall(r"([\d.]+) ms", stats))
    print_row(
        kind,
        f"{crowd.groups} × {crowd.size}",
        f"{report['edits_accepted'] / SECONDS / count:.1f}",
        f"{median:.2f}",
        f"{p99:.2f}",
        f"{p99 / interval:.0%}",
        f"{report['bytes_per_second_each'] / 1000:.1f}",
        f"{report['chunks_mismatched']} of {report['chunks_compared']}",
    )


def main() -> None:
    print_header(
        "Terrain",
        "Bots",
        "Edits a second, each",
        "Tick: median, ms",
        "99th percentile, ms",
        "Of the interval",
        "kB/s to each",
        "Chunks mismatched",
    )
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        for kind in KINDS:
            for crowd in (Crowd(2, 33), Crowd(32, 8)):
                measure(kind, crowd, folder)


if __name__ == "__main__":
    main()
