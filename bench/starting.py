"""The time from starting the game on an Earth until the player can move, in a window of its own X server."""

import os
import subprocess
import tempfile
import time


def seconds_to_play(kind: str) -> float:
    """At low quality, since the software driver's first frames are part of it."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
    play = [os.environ["TERRELLA"], "play", "--terrain", kind, "--radius", "6371000", "--seed", "7", "--quality", "low"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(screen, stdout=pipe, stderr=nothing) as server:
        try:
            assert server.stdout is not None
            own = {"DISPLAY": f":{int(server.stdout.readline())}", "XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
            own |= {"SDL_VIDEODRIVER": "x11", "MESA_VK_WSI_DEBUG": "sw"}
            began = time.perf_counter()
            with subprocess.Popen(play, stdout=pipe, stderr=nothing, env=os.environ | own) as game:
                assert game.stdout is not None
                said, seconds = game.stdout.readline(), time.perf_counter() - began
                game.terminate()
        finally:
            server.terminate()
    if said != b"ready\n":
        raise SystemExit(f"failed: {' '.join(play)}")
    return seconds
