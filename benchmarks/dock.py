"""How quickly the panel answers in the real desktop, with about 30,000 tiles.

benchmarks/run dock [RASTER] [--index FILE] [--searches 20]

It starts the `qgis` on the PATH in an empty profile, under Xvfb if there is no display. `dock_inside.py` does the rest.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from scenes import large_scene

HERE = Path(__file__).resolve().parent
#: 173 x 173 tiles of 64 pixels that overlap by half.
SIDE = 5568
#: Users have a real display and cached bytecode.
UNSET = ("QT_QPA_PLATFORM", "PYTHONDONTWRITEBYTECODE")
#: A new profile would fetch QGIS's news and missing fonts while it is timed.
OFFLINE = "[core]\nNewsFeed\\httpsfeedqgisorg\\disabled=true\n[fonts]\ndownloadMissingFonts=false\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("raster", nargs="?")
    parser.add_argument("--index", help="the raster's index; it is built here if it does not exist")
    parser.add_argument("--searches", type=int, default=20)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plugins, report = Path(folder) / "profiles" / "default" / "python" / "plugins", Path(folder) / "report.txt"
        plugins.mkdir(parents=True)
        (plugins / "lookalike").symlink_to(HERE.parent)
        (plugins.parent.parent / "QGIS").mkdir()
        (plugins.parent.parent / "QGIS" / "QGIS3.ini").write_text(OFFLINE)
        job = {
            "raster": str(Path(arguments.raster or large_scene(SIDE)).absolute()),
            "index": str(Path(arguments.index or Path(folder) / "index.gpkg").absolute()),
            "searches": arguments.searches,
            "report": str(report),
        }
        display = [] if os.environ.get("DISPLAY") else ["xvfb-run", "-a", "-s", "-screen 0 1600x1000x24"]
        options = ["--nologo", "--noversioncheck", "--profiles-path", folder, "--code", str(HERE / "dock_inside.py")]
        environment = {name: value for name, value in os.environ.items() if name not in UNSET}
        environment.update(LOOKALIKE_BENCHMARK=json.dumps(job), PROJ_NETWORK="OFF")
        # A build warms what a first search has to load, so the timed run is another QGIS.
        for _ in range(1 if Path(job["index"]).exists() else 2):
            subprocess.run([*display, "qgis", *options], env=environment, check=True, capture_output=True)
        print(report.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
