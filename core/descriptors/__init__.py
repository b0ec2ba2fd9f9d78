"""The descriptors. Each is the one subclass of `Descriptor` that ends the module of its name.

Modules are imported on demand, so that listing the descriptors in a dialog costs QGIS's start no import of numpy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..i18n import tr
from ..lookup import last_subclass

if TYPE_CHECKING:
    from .base import Descriptor


def descriptor_titles() -> dict[str, str]:
    """By the name that an index stores, in the order that the DESCRIPTOR parameter numbers them."""
    return {
        "texture": tr("Spectral histogram with texture"),
        "annular": tr("K-L annular histogram"),
        "kl_histogram": tr("K-L histogram"),
        "band_histogram": tr("Band histogram"),
        "block_svd": tr("Block SVD"),
        "layout": tr("Layout (same place on another date)"),
        "band_means": tr("Band means (for embedding rasters)"),
    }


def descriptor_named(name: str) -> type[Descriptor]:
    """Raises KeyError for a name that is not listed."""
    from .base import Descriptor

    if name not in descriptor_titles():
        raise KeyError(name)
    return last_subclass(f"{__name__}.{name}", Descriptor)
