"""Writing outputs so that a failed run leaves nothing behind and harms nothing that was there."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .errors import LookalikeError
from .i18n import tr


def does_not_exist(path: str) -> LookalikeError:
    return LookalikeError(tr("“{path}” does not exist: check the path.").format(path=path))


def changed_meanwhile(path: str) -> LookalikeError:
    return LookalikeError(tr("“{path}” was changed by another run meanwhile: try again.").format(path=path))


def cannot_write(path: str | Path, reason: object) -> LookalikeError:
    return LookalikeError(
        tr("“{path}” cannot be written ({reason}): free some space or choose another place.").format(
            path=path, reason=reason
        )
    )


@contextmanager
def scratch_folder(parent: str | Path) -> Iterator[Path]:
    """A hidden folder that is removed afterwards. On Windows, one of `tempfile`'s would make its files private."""
    folder = Path(parent) / f".lookalike-{uuid.uuid4().hex[:12]}"
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=16)
def can_write_in(folder: Path) -> bool:
    """By trying: `os.access` knows nothing of a Windows share's permissions."""
    with suppress(OSError), scratch_folder(folder):
        return True
    return False


@contextmanager
def draft_beside(path: str | Path) -> Iterator[Path]:
    """A path of the same name in a new folder on the same disk, which is removed afterwards."""
    target = Path(path).absolute()
    try:
        with scratch_folder(target.parent) as folder:
            yield folder / target.name
    except PermissionError as error:
        text = tr("“{path}” may not be written: close any layer or program that has it open, or choose another place.")
        raise LookalikeError(text.format(path=path)) from error
    except OSError as error:
        raise cannot_write(path, error.strerror) from error


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A draft to write. If no error follows, it and any side-car files take their places at `path`."""
    with draft_beside(path) as draft:
        yield draft
        folder = draft.parent.parent
        for written in draft.parent.iterdir():
            written.replace(folder / written.name)


@contextmanager
def all_or_none(*paths: str) -> Iterator[list[str]]:
    """Drafts for outputs that should appear only if the rest of a run succeeds. An empty path stays empty."""
    with ExitStack() as stack:
        yield [path and str(stack.enter_context(replacing(path))) for path in paths]


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def refuse_overwriting(outputs: Iterable[str], inputs: Iterable[str]) -> None:
    existing = [output for output in outputs if output and Path(output).is_file()]
    for source in inputs if existing else ():
        for output in existing:
            if os.path.exists(source) and Path(output).samefile(source):  # noqa: PTH110 (Path raises on long URLs)
                raise LookalikeError(
                    tr("“{path}” is both an input and an output: choose another output file.").format(path=output)
                )
