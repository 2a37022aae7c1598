"""Drives the real window with keys and mouse."""

import math

from program import KINDS, TERRELLA, read_png, share_that_differs
from window import PlayTest


class Window(PlayTest):
    def test_walking_digging_building_and_undoing_change_the_picture_and_the_world(self):
        for kind in KINDS:
            untouched = self.json("new", kind, "--terrain", kind, "--preset", "ball", "--radius", 212.5)
            game = self.play(kind, "--at", "0,0", "--time", 10)
            self.xdotool("search --name ^Terrella$")
            start = self.player(kind, "x, y, z")
            self.xdotool("keydown w")
            self.eventually("walking north", lambda: self.player(kind, "y")[0] > 3)
            self.xdotool("keyup w")
            while (pitch := self.player(kind, "pitch")[0]) > -0.3:
                self.xdotool("mousemove_relative 0 40")
                self.eventually("looking down", lambda: self.player(kind, "pitch")[0] != pitch)

            level = self.steady_screen()
            self.xdotool("click 4 mousedown 1")
            self.eventually("the hole is seen", lambda: share_that_differs(level, self.blurred_screen()) > 0.15)
            self.xdotool("mouseup 1")
            dug = self.steady_screen()
            self.xdotool("key 5 click 3")
            self.eventually("the snow is saved", lambda: self.edits(kind) == 2)
            self.eventually("the snow is seen", lambda: share_that_differs(dug, self.blurred_screen()) > 0.02)
            self.xdotool("key ctrl+z sleep 0.3 key ctrl+z")
            self.eventually("both are undone", lambda: self.json("info", kind) == untouched | {"game": "terrella"})
            self.xdotool("key ctrl+y key F2")
            self.eventually("one is redone", lambda: self.edits(kind) == 1)
            self.stop(game)

            left_at = self.player(kind, "x, y, z")
            self.assertGreater(math.dist(start, left_at), 3)
            self.stop(self.play(kind))
            self.assertLess(math.dist(left_at, self.player(kind, "x, y, z")), 0.5)
        shots = sorted((self.folder / "data/terrella/screenshots").iterdir())
        self.assertEqual([read_png(shot)[:2] for shot in shots], [(640, 480)] * 2)

    def test_a_dweller_steps_and_places_blocks_with_keys_from_the_settings(self):
        (self.folder / "config/terrella").mkdir(parents=True)
        (self.folder / "config/terrella/settings.toml").write_text('[keys]\nforward = "Up"\n')
        self.succeeds("new", "w", "--preset", "ball", "--radius", 53)
        game = self.play("w")
        self.xdotool("key c")
        self.eventually("moving cell by cell", lambda: self.player("w", "dwelling") == (1,))
        self.steady_screen()
        start = self.player("w", "x, y, z")
        self.xdotool("key Up")
        self.eventually("one step", lambda: abs(math.dist(start, self.player("w", "x, y, z")) - 1) < 0.15)
        self.xdotool("click 3")
        self.eventually("a block is placed", lambda: self.edits("w") == 1)
        self.stop(game)

    def test_outpost_has_its_own_help_screens_and_saved_things(self):
        outpost = TERRELLA + "-outpost"
        usage = self.succeeds("--help", program=outpost).stdout
        self.assertRegex(usage, r"(?s)^Outpost.*--short.*--max-players[^\n]*default 8.*--radius[^\n]*default 425")
        self.watched = self.open_window("w", "--short", "--pitch", -35, program=outpost)
        self.eventually("the pod is saved", lambda: self.json("info", "w")["entities"] == 1)
        self.xdotool("key Return")
        self.wait_for_frames()
        self.xdotool("key slash g i v e space c h e s t")
        self.wait_for_frames(30)
        self.xdotool("key Return")
        self.wait_for_frames()
        self.xdotool("key 5 sleep 0.3 click 3")
        self.eventually("the chest is saved", lambda: self.json("info", "w")["entities"] == 2)
        self.wait_for_frames()
        closed = self.screen(120, 190, 520, 290)
        self.xdotool("key e")
        self.eventually("its screen", lambda: share_that_differs(closed, self.screen(120, 190, 520, 290)) > 0.5)
        self.stop(self.watched)
        self.assertEqual(self.json("info", "w")["game"], "outpost")

    def test_it_survives_resizing_and_minimising_and_closes_cleanly(self):
        self.start_window_manager()
        game = self.play("--seed", 7, "--radius", 60, "--time", 12)
        window = int(self.xdotool("search --onlyvisible --name ^Terrella$"))
        for size in ("200 150", "1 1", "630 100", "333 444", "600 420"):
            self.xdotool(f"windowsize {window} {size} sleep 0.5")
        self.eventually("the picture fills the window", lambda: len(set(self.screen(450, 330, 560, 400))) > 5)
        self.xdotool(f"windowminimize --sync {window}")
        # Away from the pointer, which may be showing now.
        self.eventually("the window is gone", lambda: len(set(self.screen(60, 60, 200, 180))) == 1)
        self.xdotool(f"sleep 1 windowactivate --sync {window}")
        self.eventually("the picture is back", lambda: len(set(self.screen())) > 20)
        self.xdotool("key alt+F4")
        self.ended_cleanly(game)

    def test_closing_the_window_at_the_start_menu_ends_cleanly(self):
        self.start_window_manager()
        game = self.play(ready=False)
        self.eventually("the menu", lambda: len(set(self.screen(30, 170, 280, 310))) > 50)
        self.xdotool("key alt+F4")
        self.ended_cleanly(game)

    def test_the_menus_create_a_world_and_continue_it(self):
        def open_menu():
            self.eventually("the last window is gone", lambda: len(set(self.screen(30, 170, 280, 310))) == 1)
            game = self.play(ready=False)
            self.eventually("the menu", lambda: len(set(self.screen(30, 170, 280, 310))) > 50)
            return game

        game = open_menu()
        self.click(150, 182)  # New world
        self.wait_for_frames()
        self.click(150, 321)  # Create and play
        self.assertEqual(game.stdout.readline(), "ready\n")
        self.xdotool("click 1 key Escape")
        self.wait_for_frames()
        self.click(320, 313)  # Quit
        self.ended_cleanly(game)
        (world,) = (self.folder / "data/terrella/worlds").iterdir()

        game = open_menu()
        self.click(150, 175)  # Continue
        self.assertEqual(game.stdout.readline(), "ready\n")
        self.fails(1, "in use", "undo", world)
        self.stop(game)

    def test_a_new_world_is_hosted_with_a_servers_config_file(self):
        self.write(b'preset = "ball"\nradius = 53\n[server]\nport = 0\n', "s.toml")
        game = self.play("--new", "--host", "--config", "s.toml", ready=False)
        self.assertRegex(game.stdout.readline(), r"^listening on 127\.0\.0\.1:", self.errors.read_text())
        self.assertEqual(game.stdout.readline(), "ready\n")
        self.stop(game)
        (world,) = (self.folder / "data/terrella/worlds").iterdir()
        self.assertEqual(self.json("info", world)["preset"], "ball")

    def hold_pictures(self):
        self.write(b"", "hold-pictures")
        self.eventually("presenting blocks", (self.folder / "holding").exists)

    def test_while_presenting_blocks_the_game_is_saved_and_can_be_stopped(self):
        self.succeeds("new", "w", "--preset", "ball", "--radius", 53)
        game = self.play("w", "--pitch", -60)
        self.hold_pictures()
        self.xdotool("click 1")
        self.eventually("the edit is saved", lambda: self.edits("w") == 1)
        self.stop(game)

    def test_while_presenting_blocks_the_network_goes_on_and_then_the_picture_does(self):
        server, address = self.serve("w", "--preset", "ball", "--radius", 53)
        game = self.play("--connect", address, "--name", "ada", "--pitch", -60)
        self.hold_pictures()
        self.xdotool("click 1")
        self.eventually("the server hears of the edit", lambda: " 1 edits" in self.ask(server, "stats"))
        (self.folder / "hold-pictures").unlink()
        self.wait_for_frames()
        self.stop(game)

    def test_a_device_that_cannot_show_the_window_is_passed_over_and_vsync_is_a_setting(self):
        (self.folder / "config/terrella").mkdir(parents=True)
        for setting, mode in [("", "vsync"), ("vsync = false", "free")]:
            self.write(setting.encode(), "config/terrella/settings.toml")
            self.write(b"", "refuse-a-swapchain")
            self.stop(self.play("--preset", "ball", "--radius", 53))
            self.assertEqual((self.folder / "present-mode").read_text(), mode)
        self.assertRegex(self.errors.read_text(), "warning: .*; using .* instead")

    def test_one_player_digs_and_the_others_picture_changes(self):
        for kind in KINDS:
            self.use_new_display()
            server, address = self.serve(f"{kind}.world", "--terrain", kind, "--preset", "ball", "--radius", 106)
            watcher = self.play("--connect", address, "--name", "watcher", "--pitch", -35)
            watched = self.frames
            self.use_new_display()
            digger = self.play("--connect", address, "--name", "digger", "--pitch", -35)
            self.frames, self.watched = watched, watcher
            level = self.steady_screen()
            self.xdotool("click 4 click 4 mousedown 1")
            self.eventually("the hole is seen", lambda: share_that_differs(level, self.blurred_screen()) > 0.15)
            self.xdotool("mouseup 1")
            self.assertNotIn(" 0 edits", self.ask(server, "stats"))
            self.stop(digger)
            self.stop(watcher)
