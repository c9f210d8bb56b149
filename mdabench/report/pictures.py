"""Finished figures. Nothing here needs matplotlib."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    caption: str
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Pictures:
    """Those of one section, by their place in the report."""

    swept: Sequence[Picture] = ()
    main: Sequence[Picture] = ()
    differences: Sequence[Picture] = ()
    training: Sequence[Picture] = ()
    further: Sequence[Picture] = ()

    @property
    def every(self) -> list[Picture]:
        return [picture for place in vars(self).values() for picture in place]
