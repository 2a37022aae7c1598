"""How fast Luanti (once Minetest) generates its own terrain: mapgen v7 with caves and no extras, on one thread."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

CHUNK = 80
HEIGHT = 3 * CHUNK
BLOCK = 16
TIMEOUT = 300

SETTINGS = {
    "bind_address": "127.0.0.1",
    "ipv6_server": "false",
    "server_announce": "false",
    "max_users": 0,
    "mg_name": "v7",
    "mg_flags": "caves,biomes,nodungeons,nolight,nodecorations,noores",
    "fixed_map_seed": 7,
    "num_emerge_threads": 1,
    # No block may be dropped before it has been counted.
    "server_unload_unused_data_timeout": TIMEOUT,
    "server_map_save_interval": TIMEOUT,
    # The game reads its thread's clock from /proc.
    "secure.enable_security": "false",
}

WORLD = {"gameid": "slab", "backend": "dummy", "player_backend": "dummy", "mod_storage_backend": "dummy"}

GAME = """
for _, name in ipairs({"stone", "dirt", "grass"}) do
    core.register_node("slab:" .. name, {})
end
core.register_node("slab:water", {drawtype = "liquid", walkable = false})
core.register_alias("mapgen_stone", "slab:stone")
for _, liquid in ipairs({"water", "river_water", "lava"}) do
    core.register_alias("mapgen_" .. liquid .. "_source", "slab:water")
end
core.register_biome({node_top = "slab:grass", depth_top = 1, node_filler = "slab:dirt", depth_filler = 3})

local function thread_file(name)
    local file = assert(io.open("/proc/thread-self/" .. name))
    local line = file:read()
    file:close()
    return line
end

-- The callbacks of emerge_area run on the emerge thread itself.
local function emerge_seconds()
    assert(thread_file("comm") == "Emerge-0", "not on the emerge thread")
    return tonumber(thread_file("schedstat"):match("%d+")) / 1e9
end

-- Chunks start at -32, and the middle of the three layers holds sea level.
local width, height = tonumber(core.settings:get("slab_width")), tonumber(core.settings:get("slab_height"))
local low = vector.new(-32, -112, -32)
local high = vector.add(low, vector.new(width - 1, height - 1, width - 1))

local function each_corner(step, visit)
    for z = low.z, high.z, step do
        for y = low.y, high.y, step do
            for x = low.x, high.x, step do
                visit(vector.new(x, y, z))
            end
        end
    end
end

local function finish(chunks, seconds)
    local report = {chunks = chunks, seconds = seconds, blocks = 0, stone = 0, air = 0}
    each_corner(16, function(corner)
        local name = core.get_node(corner).name
        report.blocks = report.blocks + (name ~= "ignore" and 1 or 0)
        report.stone = report.stone + (name == "slab:stone" and 1 or 0)
        report.air = report.air + (name == "air" and 1 or 0)
    end)
    core.safe_file_write(core.get_worldpath() .. "/report.json", core.write_json(report))
    core.request_shutdown()
end

-- Asking for one node generates its whole chunk, and spares the thread a request for each other block.
local function generate()
    local began, waiting, chunks = emerge_seconds(), 0, 0
    each_corner(80, function(corner)
        waiting = waiting + 1
        core.emerge_area(corner, corner, function(_, action)
            waiting = waiting - 1
            chunks = chunks + (action == core.EMERGE_GENERATED and 1 or 0)
            if waiting == 0 then
                finish(chunks, emerge_seconds() - began)
            end
        end)
    end)
end

local warm_up = vector.new(-2000, 0, -2000)
core.after(0, core.emerge_area, warm_up, warm_up, generate)
"""


@dataclass
class Slab:
    nodes: int
    seconds: float


def find_server() -> str:
    """The copy that scripts/setup unpacks, or else the system's."""
    unpacked = Path(__file__).resolve().parent.parent / ".deps" / "luanti" / "bin"
    # Debian's /usr/games/minetestserver is a wrapper that imposes the service's settings, so it comes late.
    folders = os.pathsep.join(
        [str(unpacked), "/usr/lib/luanti", "/usr/lib/minetest", *os.get_exec_path(), "/usr/games"]
    )
    for name in ("luantiserver", "minetestserver"):
        if program := shutil.which(name, path=folders):
            return program
    raise SystemExit("Luanti's server was not found: run `scripts/setup bench`")


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def write_settings(path: Path, settings: Mapping[str, object]) -> None:
    path.write_text("".join(f"{name} = {value}\n" for name, value in settings.items()))


def generate_slab(width: int = 480) -> Slab:
    """Generates width × 240 × width nodes around sea level. The time is the emerge thread's CPU time alone."""
    if width <= 0 or width % CHUNK:
        raise ValueError(f"the width must be a positive multiple of {CHUNK}")
    with tempfile.TemporaryDirectory() as folder:
        settings, world = Path(folder, "settings"), Path(folder, "world")
        mod = world / "game" / "mods" / "slab"
        mod.mkdir(parents=True)
        (mod / "init.lua").write_text(GAME)
        write_settings(mod / "mod.conf", {"name": "slab"})
        write_settings(world / "game" / "game.conf", {"title": "Slab"})
        write_settings(world / "world.mt", WORLD)
        write_settings(settings, SETTINGS | {"port": free_port(), "slab_width": width, "slab_height": HEIGHT})
        command = [find_server(), "--config", str(settings), "--world", str(world), "--logfile", ""]
        try:
            server = subprocess.run(
                command, cwd=folder, env={"HOME": folder}, capture_output=True, text=True, timeout=TIMEOUT
            )
        except subprocess.TimeoutExpired:
            raise SystemExit(f"Luanti's server was killed after {TIMEOUT} seconds") from None
        if server.returncode != 0 or not (world / "report.json").is_file():
            raise SystemExit(f"Luanti's server failed:\n{server.stdout}{server.stderr}")
        report = json.loads((world / "report.json").read_text())
    nodes = width * HEIGHT * width
    whole = report["chunks"] * CHUNK**3 == report["blocks"] * BLOCK**3 == nodes
    if not (whole and report["stone"] and report["air"] and report["seconds"]):
        raise SystemExit(f"Luanti did not generate the slab: {report}")
    return Slab(nodes, report["seconds"])
