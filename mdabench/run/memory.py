"""Whether the fits of a run can be held in memory."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from mdabench.core.errors import InputError

# How many float64 matrices of each shape a fit and its ranking hold at once.
_OF_PAIRS, _OF_SIMILARITIES = 12, 6
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_bytes() -> int:
    """What the machine has free, or the container's limit if that is less."""
    limits = [int(psutil.virtual_memory().available)]
    for name in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text()))
    return min(limits)


@dataclass(frozen=True)
class Memory:
    """An estimate from the sizes alone. A method may need more."""

    shape: tuple[int, int]
    workers: int

    def needed(self, similarity_size: int = 0) -> int:
        """In bytes, with a similarity between that many names."""
        cells = _OF_PAIRS * self.shape[0] * self.shape[1] + _OF_SIMILARITIES * similarity_size**2
        return 8 * cells * self.workers

    def refusal(self, label: str, similarity_size: int = 0) -> InputError | None:
        """The error to raise, if it will not fit."""
        needed, free = self.needed(similarity_size), available_bytes()
        if needed <= free:
            return None
        what = f", with a similarity between {similarity_size:,} names," if similarity_size else ""
        fitting = free * self.workers // needed
        return InputError(
            f"{label} on {self.shape[0]:,} x {self.shape[1]:,}{what} needs about {needed / 1e9:,.1f} GB of "
            f"memory in {self.workers} worker(s), and {free / 1e9:,.1f} GB is free. "
            + (f"Use --jobs {fitting}." if fitting else "Use fewer names, or a larger machine.")
        )
