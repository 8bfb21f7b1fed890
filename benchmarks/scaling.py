"""The time and peak memory of explaining one text with ten times the sentences."""

import tempfile
from pathlib import Path

import start
import timing

SCRIPT = """
import pathlib, sys, time, semtree
model, path = semtree.load("bilstm", "cpu"), pathlib.Path(sys.argv[1])
model.explain("Not bad.")
began = time.perf_counter()
model.explain(path.read_text("utf-8"))
path.with_suffix(".time").write_text(str(time.perf_counter() - began))
"""


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=3))
    parser.add_argument("--sentences", type=int, default=200, help="in the shorter text")
    args = parser.parse_args()
    sentences, found = timing.review_sentences(args.data, 10 * args.sentences), []
    with tempfile.TemporaryDirectory() as folder:
        for step in (10, 1):
            (path := Path(folder, "text")).write_text("\n\n".join(sentences[::step]), "utf-8")
            runs = (start.run("-c", SCRIPT, str(path)) for _ in range(timing.repeats(args)))
            found.append(
                min((float(path.with_suffix(".time").read_text()), size) for _, size in runs)
            )
    short, long = found
    timing.report(
        {"time": long[0] / short[0], "peak_memory": long[1] / short[1]}, as_json=args.json
    )


if __name__ == "__main__":
    main()
