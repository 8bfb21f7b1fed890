"""The time from a new process to its first tree, and its peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import timing

EXPLAIN = ("-m", "semtree", "explain", "Slow, but never boring.")


def run(*arguments: str, **environment: str) -> tuple[float, float]:
    """Return the seconds, and the peak resident size in MB."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, env=os.environ | environment
    )
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise SystemExit(f"python {' '.join(arguments)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def main() -> None:
    args = timing.arguments(__doc__, repeats=3).parse_args()
    repeats = timing.repeats(args)
    with tempfile.TemporaryDirectory() as cache:  # empty, so that the first run is cold
        # In turn, so that a machine whose speed drifts slows both alike.
        pairs = [
            (run(*EXPLAIN, NUMBA_CACHE_DIR=cache), run("-c", "import torch")[0])
            for _ in range(1 + repeats)
        ]
    cold, *warm = (ours for ours, _ in pairs)
    seconds = median(found for found, _ in warm)
    floor = median(importing for _, importing in pairs)
    figures = {
        "help_seconds": run("-m", "semtree", "--help")[0],
        "cold_seconds": cold[0],
        "warm_seconds": seconds,
        "cold_vs_importing_torch": cold[0] / floor,
        "warm_vs_importing_torch": seconds / floor,
        "cold_megabytes": cold[1],
        "warm_megabytes": max(size for _, size in warm),
    }
    timing.report(figures, as_json=args.json)


if __name__ == "__main__":
    main()
