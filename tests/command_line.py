"""Running `qgis_process` as a user would, with the plugin installed in an empty profile; and a new Python."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from qgis.core import Qgis

ROOT = Path(__file__).resolve().parent.parent


def printed_by(script, folder, *arguments, **variables):
    """What a script prints in a new Python, where the plugin is `lookalike` and nothing is imported yet."""
    (folder / "lookalike").symlink_to(ROOT)
    command, environment = [sys.executable, "-c", script, *arguments], {**os.environ, **variables}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def program():
    """The one that belongs to this Python's QGIS. Debian 12's `qgis_process` is a broken wrapper of the `.bin`."""
    beside = str(Path(sys.base_prefix) / "bin")
    return shutil.which("qgis_process.bin", path=beside) or shutil.which("qgis_process", path=beside) or "qgis_process"


class CommandLine:
    """`plugin` is the folder to install: this repository, or an unpacked ZIP."""

    def __init__(self, folder, plugin=ROOT):
        self.profile = Path(folder) / "profiles" / "default"
        (self.profile / "python" / "plugins").mkdir(parents=True)
        (self.profile / "python" / "plugins" / "lookalike").symlink_to(plugin)
        (self.profile / "QGIS").mkdir()
        self.settings = self.profile / "QGIS" / f"QGIS{Qgis.versionInt() // 10_000}.ini"
        self.settings.write_text("[PythonPlugins]\nlookalike=true\n")
        self.environment = {
            **os.environ,
            "QGIS_CUSTOM_CONFIG_PATH": str(folder),
            "QT_QPA_PLATFORM": "offscreen",
            "PROJ_NETWORK": "OFF",
        }

    def call(self, *arguments):
        """The finished process, with its output as text."""
        command = [program(), *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300, check=False)

    def run(self, name, **parameters):
        """The results of `lookalike:<name>`, which must succeed. A list gives a parameter several times."""
        values = [
            f"{key}={item}"
            for key, value in parameters.items()
            for item in (value if isinstance(value, list) else [value])
        ]
        done = self.call("--json", "run", f"lookalike:{name}", "--", *values)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)["results"]
