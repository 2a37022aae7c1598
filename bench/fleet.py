"""PostgreSQL's work for a fleet of three on an Earth, and a server's ticks when the database is 20 ms away."""

import asyncio
import json
import os
import re
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from measure import KINDS, print_header, print_row, terrella
from server import ask

POSTGRES = Path(__file__).resolve().parent.parent / "scripts" / "postgres"
SOCKET = ".s.PGSQL.5432"
BOTS, WARM_UP, SECONDS = 60, 15, 30
STAYING = 1e6


@contextmanager
def serving(world: str) -> Iterator[tuple[subprocess.Popen[str], str, str]]:
    """Gives the server, its address and that of its metrics."""
    words = [f"{os.environ['TERRELLA']}-server", world, "--port", "0", "--metrics", "0", "--travel", "everyone"]
    pipe = subprocess.PIPE
    with subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as server:
        assert server.stdout is not None and server.stderr is not None
        yield server, server.stdout.readline().split()[-1], server.stderr.readline().split()[-1]
        server.terminate()


def start_bots(address: str, count: int, edits: float, travel: float) -> subprocess.Popen[str]:
    habits = f"--count {count} --group 3 --seconds {WARM_UP + SECONDS + 5} --edits-per-second {edits} --travel {travel}"
    words = [os.environ["TERRELLA"], "bots", "--connect", address, "--json", *habits.split()]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)


def work_so_far(cluster: str, url: str, sites: list[str]) -> list[float]:
    """Seconds of CPU, transactions, rows written, bytes of log, and hand-overs."""
    master = Path(cluster, "data/postmaster.pid").read_text().split()[0]
    processes = [master, *Path(f"/proc/{master}/task/{master}/children").read_text().split()]
    cpu = sum(int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) for pid in processes) / 1e9
    query = (
        "SELECT xact_commit, tup_inserted + tup_updated + tup_deleted, pg_current_wal_lsn() - '0/0' "
        "FROM pg_stat_database WHERE datname = 'terrella'"
    )
    counts = subprocess.check_output(["psql", "-XAt", url, "-c", query], text=True).split("|")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    metrics = "".join(opener.open(site).read().decode() for site in sites)
    return [cpu, *map(float, counts), sum(map(float, re.findall(r'direction="in"} (.*)', metrics)))]


def database_work(cluster: str, url: str, count: int, edits: float, travel: float) -> tuple[list[float], str]:
    """For each second."""
    with ExitStack() as stack:
        _, addresses, sites = zip(*(stack.enter_context(serving(url)) for _ in range(3)), strict=True)
        bots = start_bots(addresses[0], count, edits, travel) if count else None
        time.sleep(WARM_UP)
        before = work_so_far(cluster, url, list(sites))
        time.sleep(SECONDS)
        after = work_so_far(cluster, url, list(sites))
        report = json.loads(bots.communicate()[0]) if bots else {}
    pauses = f"{report['handover_median_ms']:.0f} and {report['handover_p95_ms']:.0f} ms" if travel < STAYING else ""
    return [(late - early) / SECONDS for early, late in zip(before, after, strict=True)], pauses


async def relay(folder: str, cluster: str, delay: float) -> None:
    async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()
        while data := await source.read(1 << 16):
            loop.call_later(delay, sink.write, data)
        loop.call_later(delay, sink.close)

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_unix_connection(f"{cluster}/{SOCKET}")
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    await (await asyncio.start_unix_server(answer, f"{folder}/{SOCKET}")).serve_forever()


def tick_times(world: str) -> str:
    with serving(world) as (server, address, _):
        bots = start_bots(address, BOTS // 2, 2, 10)
        time.sleep(WARM_UP + SECONDS)
        median, p99, longest, _ = re.findall(r"([\d.]+) ms", ask(server, "stats"))
        bots.communicate()
    return f"{median}, {p99} and {longest} ms"


def report(cluster: str, folder: str, base: str) -> None:
    def fresh(name: str, kind: str = "hex") -> str:
        url = f"{base}&options=-csearch_path%3D{name}"
        terrella("new", url, "--terrain", kind, "--radius", 6_371_000, "--seed", 7)
        return url

    def show(name: str, work: list[float], pauses: str = "") -> None:
        print_row(
            name, f"{work[0] * 1000:.2f} ms", f"{work[1]:.2f}", f"{work[2]:.1f}", f"{work[3] / 1000:.2f} kB", pauses
        )

    def more(work: list[float], than: list[float], among: float) -> list[float]:
        return [(one - other) / among for one, other in zip(work, than, strict=True)]

    print_header("For each", "CPU", "Transactions", "Rows written", "Log", "Pause: median and 95th percentile")
    idle, _ = database_work(cluster, fresh("idle"), 0, 0, STAYING)
    show("Idle server, each second", [each / 3 for each in idle])
    walking, _ = database_work(cluster, fresh("walking"), BOTS, 0, STAYING)
    show("Walking player, each second", more(walking, idle, BOTS))
    for kind in KINDS:
        digging, _ = database_work(cluster, fresh(f"digging_{kind}", kind), BOTS, 2, STAYING)
        show(f"Player who edits twice a second, {kind}", more(digging, idle, BOTS))
    travelling, pauses = database_work(cluster, fresh("travelling"), BOTS, 0, 10)
    show("Hand-over", more(travelling, walking, travelling[4]), pauses)

    print()
    print_header("Ticks: median, 99th percentile and longest", "SQLite", "PostgreSQL, 20 ms away")
    threading.Thread(target=asyncio.run, args=(relay(folder, cluster, 0.01),), daemon=True).start()
    for kind in KINDS:
        url = fresh(f"far_{kind}", kind)
        terrella("backup", url, f"{folder}/{kind}")
        print_row(kind, tick_times(f"{folder}/{kind}"), tick_times(url.replace(cluster, folder)))


def main() -> None:
    with tempfile.TemporaryDirectory() as cluster, tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        with subprocess.Popen([POSTGRES, "guard", cluster], stdin=subprocess.PIPE):
            report(cluster, folder, subprocess.check_output([POSTGRES, "start", cluster], text=True).strip())


if __name__ == "__main__":
    main()
