"""Raw review sentences a second, against transformers' DistilBERT pipeline."""

import timing

import semtree

WARM_UP = 100


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=3))
    parser.add_argument("--sentences", type=int, default=2_000)
    args = parser.parse_args()
    texts = timing.review_sentences(args.data, WARM_UP + args.repeats * args.sentences)
    peer, bilstm, bert = (
        timing.pipeline(),
        semtree.load("bilstm", "cpu"),
        semtree.load("bert", "cpu"),
    )

    def piped(sentences: list[str]) -> object:
        return peer(sorted(sentences, key=len), batch_size=32, truncation=True)

    work = {
        "pipeline": piped,
        "bilstm_verdicts": bilstm.predict_many,
        "bilstm_trees": bilstm.explain_many,
        "bert_verdicts": bert.predict_many,
    }
    fresh = [texts[WARM_UP + at :: args.repeats] for at in range(args.repeats)]
    found = timing.seconds(work, texts[:WARM_UP], fresh)
    theirs = found.pop("pipeline")
    timing.report({name: theirs / ours for name, ours in found.items()}, as_json=args.json)


if __name__ == "__main__":
    main()
