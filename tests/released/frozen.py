"""Read the frozen results, and compare today's with them."""

import hashlib
import json
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
TOLERANCE = 2e-4


def expected(name):
    return json.loads((DATA / "expected" / f"{name}.json").read_text("utf-8"))


def checksums():
    files = sorted(path for path in DATA.rglob("*") if path.is_file())
    return {
        path.relative_to(DATA).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        for path in files
        if path.name != "checksums.json"
    }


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
