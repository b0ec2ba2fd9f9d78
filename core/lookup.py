"""Finding a descriptor or an algorithm by the name of its module, so that listing it takes one line."""

from __future__ import annotations

from typing import Any


def last_subclass(module_name: str, base: type) -> Any:
    # QGIS watches __import__, but not importlib, to know which modules to drop when it reloads or upgrades a plugin.
    module = __import__(module_name, fromlist=["*"])
    return [value for value in vars(module).values() if isinstance(value, type) and issubclass(value, base)][-1]
