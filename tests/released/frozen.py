"""Where the frozen files are, what they must hold, and how a result is compared with that."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent
RELEASES = sorted(path.parent.name for path in ROOT.glob("*/expected.json"))
DATA = ROOT / "241c2e6"  # its tiny models and tables also serve other tests
MODELS = DATA / "models"
BASE = MODELS / "tiny-bert"
TOLERANCE = 2e-4


def expected(release):
    """Return the content of each of a release's fixtures, by its path in the release's folder."""
    return json.loads((ROOT / release / "expected.json").read_bytes())


def differences(found, frozen, tolerance=TOLERANCE):
    """List where `found` departs from `frozen`. An object may gain keys, but not lose any."""
    return list(_differences(json.loads(json.dumps(found)), frozen, tolerance, "$"))


def _differences(found, frozen, tolerance, place):
    if isinstance(frozen, dict) and isinstance(found, dict):
        for key, value in frozen.items():
            if key in found:
                yield from _differences(found[key], value, tolerance, f"{place}.{key}")
            else:
                yield f"{place}.{key} is missing"
    elif isinstance(frozen, list) and isinstance(found, list):
        if len(found) != len(frozen):
            yield f"{place} has {len(found)} items, not {len(frozen)}"
        else:
            for at, pair in enumerate(zip(found, frozen, strict=True)):
                yield from _differences(*pair, tolerance, f"{place}[{at}]")
    elif isinstance(frozen, float) and type(found) in (int, float):
        if not abs(found - frozen) <= tolerance:
            yield f"{place} is {found}, not {frozen}"
    elif type(found) is not type(frozen) or found != frozen:
        yield f"{place} is {found!r}, not {frozen!r}"
