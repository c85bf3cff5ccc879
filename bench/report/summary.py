"""The summary.json that orrery-bench writes, and the words and numbers to show it with."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MAIN_SHAPES = ("crowd", "orbits", "random")

# In the order in which they are listed.
NAMES = {
    "orrery": "Orrery",
    "compact": "Orrery, compact",
    "forest": "Orrery, Forest",
    "plain": "plain",
    "glm": "plain glm",
    "stream": "memory alone",
    "flat-tbb": "flat-tbb",
    "flat": "flat",
    "pointer": "pointer",
    "ogre": "OGRE-Next",
    "osg": "OpenSceneGraph",
}


@dataclass(frozen=True)
class Figure:
    """The medians of one case."""

    work: str
    shape: str
    nodes: int
    who: str
    threads: int
    counters: dict[str, float]
    group: str
    baseline: str

    @property
    def frame_ns(self) -> float:
        return self.counters["ns_per_frame"]

    @property
    def item_ns(self) -> float:
        return self.counters["ns_per_item"]

    @property
    def peer_key(self) -> tuple[str, int]:
        return self.who, self.threads


@dataclass(frozen=True)
class Row:
    """Of the default run. The figures are for one thread, and the gains are over that."""

    title: str
    who: str
    frame_ns: float
    speed: float
    items_per_ms: float
    gains: list[tuple[int, float]]


@dataclass(frozen=True)
class Summary:
    facts: dict[str, str]
    figures: list[Figure]
    headline: list[Row]
    notes: list[str]
    failures: list[str]

    @staticmethod
    def read(path: Path) -> Summary:
        data = nulls_to_nan(json.loads(path.read_text(encoding="utf-8", errors="replace")))
        return Summary(
            facts=dict(data["facts"]),
            figures=[Figure(**{name: figure[name] for name in Figure.__annotations__})
                     for figure in data["figures"]],
            headline=[Row(**row) for row in data["headline"]],
            notes=data["notes"],
            failures=data["failures"],
        )

    def select(self, **fields: object) -> list[Figure]:
        """The figures whose fields have these values."""
        return [figure for figure in self.figures
                if all(getattr(figure, name) == value for name, value in fields.items())]

    def with_peers(self, work: str, **fields: object) -> list[Figure]:
        """The figures of Orrery as shipped and its peers, on one thread and on the most threads."""
        most = max((figure.threads for figure in self.select(work=work)), default=1)
        return [figure for figure in self.select(work=work, **fields)
                if figure.who in NAMES and figure.threads in (1, most)]


def nulls_to_nan(value: Any) -> Any:
    """The summary has null for a number that is not finite."""
    if isinstance(value, dict):
        return {key: nulls_to_nan(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [nulls_to_nan(entry) for entry in value]
    return math.nan if value is None else value


def peers_of(figures: list[Figure]) -> list[tuple[str, int]]:
    """Each pair of a peer and a thread count once, in the order in which they are listed."""
    return sorted({figure.peer_key for figure in figures},
                  key=lambda key: (list(NAMES).index(key[0]), -key[1]))


def peer_text(who: str, threads: int) -> str:
    if who in ("glm", "flat", "pointer", "osg"):
        return NAMES[who]
    return f"{NAMES[who]}, {threads} thread{'' if threads == 1 else 's'}"


def number_text(value: float) -> str:
    """At least three significant digits."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration_text(nanoseconds: float) -> str:
    for unit in ("ns", "µs", "ms"):
        if nanoseconds < 1000:
            return f"{number_text(nanoseconds)} {unit}"
        nanoseconds /= 1000
    return f"{number_text(nanoseconds)} s"


def count_text(count: float) -> str:
    """Such as 256, 131k and 2M."""
    if count >= 1e6:
        return f"{count // 1e6:.0f}M"
    return f"{count // 1e3:.0f}k" if count >= 1e4 else f"{count:,.0f}"


def chain_length(shape: str) -> int:
    """0 for a shape that is not chains."""
    return int(shape.partition(":")[2]) if shape.startswith("chains:") else 0
