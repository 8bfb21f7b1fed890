"""The time of two runs of `semtree predict` at once, against one alone."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import timing

from semtree import store


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=3))
    parser.add_argument("--sentences", type=int, default=2_000)
    parser.add_argument("--model", default=store.DEFAULT_MODEL)
    args = parser.parse_args()
    os.environ.pop("OMP_WAIT_POLICY")  # each run must see to that itself
    sentences = timing.review_sentences(args.data, 200 if args.quick else args.sentences)
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "one.txt"), Path(folder, "all.txt")
        for path, lines in zip(files, (sentences[:1], sentences), strict=True):
            path.write_text("".join(" ".join(line.split()) + "\n" for line in lines), "utf-8")

        def predict(path: Path, count: int) -> None:
            command = [sys.executable, "-m", "semtree", "predict", str(path), "--model", args.model]
            runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(count)]
            if set(map(subprocess.Popen.wait, runs)) != {0}:
                raise SystemExit(f"{' '.join(command)} failed")

        work = {"one": lambda path: predict(path, 1), "two": lambda path: predict(path, 2)}
        seconds = timing.seconds(work, files[0], [files[1]] * timing.repeats(args))
    timing.report({"two_vs_one": seconds["two"] / seconds["one"]}, as_json=args.json)


if __name__ == "__main__":
    main()
