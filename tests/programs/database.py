"""A PostgreSQL for one test."""

import subprocess
import tempfile
from pathlib import Path

from program import ProgramTest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


class DatabaseTest(ProgramTest):
    def setUp(self):
        super().setUp()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.cluster = scratch.name
        guard = subprocess.Popen([SCRIPTS / "postgres", "guard", self.cluster], stdin=subprocess.PIPE)
        self.addCleanup(guard.communicate)
        self.url = self.database("start")

    def database(self, verb):
        return subprocess.check_output([SCRIPTS / "postgres", verb, self.cluster], text=True).strip()

    def schema(self, name):
        return f"{self.url}&options=-csearch_path%3D{name}"
