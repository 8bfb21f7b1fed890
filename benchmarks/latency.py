"""One explanation of twenty words against SHAP's, and an edit against a first explanation."""

import shap
import timing

import semtree

SENTENCES = (
    "The room was small and rather noisy, but the friendly staff and the breakfast made our "
    "short stay a pleasure.",
    "Although the battery lasts for days, the screen is not bright enough to read anything "
    "outdoors on a sunny afternoon.",
    "This could have been a wonderful film, but the script never gives its talented cast "
    "anything interesting to talk about.",
    "I was not expecting much from such a cheap blender, yet it crushes ice quickly and is "
    "easy to clean.",
)


def main() -> None:
    args = timing.arguments(__doc__, repeats=3).parse_args()
    bert, explainer = semtree.load("bert", "cpu"), shap.Explainer(timing.pipeline(top_k=None))
    analyses = {text: bert.analyse(text) for text in SENTENCES}

    def pin(text: str) -> semtree.Explanation:
        return analyses[text].edited(semtree.PinLabel(0, text.index(" "), "P")).explanation

    def entry(text: str) -> semtree.Explanation:
        return analyses[text].with_lexicon({text.split()[4]: "N"}).explanation

    warm_up, *others = SENTENCES
    texts = [others[at % len(others)] for at in range(timing.repeats(args))]
    theirs = timing.seconds({"SHAP": lambda text: explainer([text], silent=True)}, warm_up, texts)
    ours = timing.seconds(
        {"explain": bert.explain, "pin": pin, "entry": entry}, warm_up, 10 * texts
    )
    ratios = {
        "bert_vs_shap": theirs["SHAP"] / ours["explain"],
        "edit_vs_explain": ours["explain"] / max(ours["pin"], ours["entry"]),
    }
    timing.report(ratios, as_json=args.json)


if __name__ == "__main__":
    main()
