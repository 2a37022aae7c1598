"""scripts/setup, on systems that it is not made for."""

from pathlib import Path

from program import ProgramTest

SETUP = Path(__file__).parents[2] / "scripts/setup"


class Setup(ProgramTest):
    def test_a_system_that_is_too_old_is_refused_at_once(self):
        for name, version in [("Ubuntu", "22.04"), ("Debian", "11")]:
            release = f'ID={name.lower()}\nVERSION_ID="{version}"\nPRETTY_NAME="{name} {version}"\n'
            self.env["TERRELLA_OS_RELEASE"] = str(self.folder / self.write(release.encode()))
            self.fails(1, f"on Debian 12 and 13, and {name} {version} is too old", program=SETUP)
