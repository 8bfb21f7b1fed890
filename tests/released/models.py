"""All that a user's program sees of a model folder, as plain values."""

import json

import semtree
from semtree import Lexicon, PinLabel, SemtreeError, SwitchOff, render
from tests.released.frozen import BASE

SHORT = "The plot is not dull."
CONTRAST = "The cast is good, but the film is not funny."
SLANG = "A rip off, far from sick."
REVIEW = "Although it DIDN’T drag, I would be happy 😀!!!<br />A well-made café. Awful."
WORDS = ["not", "very", "good", "(", "a lot"]
TEXTS = [
    SHORT,
    CONTRAST,
    SLANG,
    REVIEW,
    WORDS,
    "It would have been lovely.",
    "Sooo goood &amp; cheap: https://example.com/a :)",
    "Lovely",
]
POLAR = {"sick": "P", "rip off": "negative", "plot": "O"}
OPERATORS = {"far from": "D", "supposedly": "I", "still": "+", "granted": "reducer"}


def fields(value, names):
    return {name: getattr(value, name) for name in names.split()}


def attempt(call, *arguments, **options):
    try:
        return call(*arguments, **options)
    except SemtreeError:
        return "SemtreeError"


def document(explanation):
    """The JSON form. Warnings are counted, since their wording may change."""
    return counted_warnings(json.loads(render.to_json(explanation=explanation)))


def counted_warnings(content):
    return content | {"warnings": [isinstance(w, str) for w in content["warnings"]]}


def verdict(found):
    return found and fields(found, "label score probabilities runner_up opposite")


def outline(tree):
    return tree and [
        [n.start, n.end, n.label, n.role, n.rule, n.entry, n.probability] for n in tree.walk()
    ]


def brief(explanation):
    return verdict(explanation) | {
        "trees": [outline(sentence.tree) for sentence in explanation.sentences],
        "edits": [edit.to_dict() for edit in explanation.edits],
        "warnings": len(explanation.warnings),
    }


def account(found):
    if found is None:
        return None
    parts = sorted(found.contributions, key=lambda c: (c.kind, c.start or 0, c.end or 0, c.name))
    return fields(found, "label against log_odds bypass_share") | {
        "composed": found.total("word", "rule"),
        "contributions": [[c.kind, c.name, c.start, c.end, c.value] for c in parts],
    }


def pin(text, words, label):
    return PinLabel(start=text.index(words), end=text.index(words) + len(words), label=label)


def grammar(model):
    rules = [[r.kind, r.children, r.parent, r.score] for r in model.rules]
    return {"name": model.name, "roles": model.roles, "rules": sorted(rules)}


def verdicts(model):
    return {
        "many": [verdict(v) for v in model.predict_many(inputs=TEXTS, lexicon=None)],
        "skipped": [verdict(v) for v in model.predict_many(["", SHORT], errors="skip")],
        "raised": attempt(model.predict_many, ["", SHORT], errors="raise"),
        "explained": [verdict(e) for e in model.explain_many(inputs=[SHORT, " "], errors="skip")],
    }


def explanations(model):
    return [document(model.explain(text=text)) for text in (CONTRAST, REVIEW, WORDS)]


def entries(model):
    def explained(text, lexicon):
        return brief(model.explain(text, lexicon=lexicon))

    every = POLAR | OPERATORS
    return {
        "polar": explained("They Ripped off a sick plot.", Lexicon(POLAR)),
        "phrases": attempt(explained, SLANG, every),
        "operators": attempt(explained, "Granted dull, still good. Supposedly funny.", every),
        "only neutral": explained("Good plot", {"good": "O", "plot": "O"}),
        "batch": [verdict(v) for v in model.predict_many([SLANG, SHORT], POLAR)],
        "explained": [verdict(e) for e in model.explain_many([SLANG, SHORT], lexicon=POLAR)],
    }


def what_ifs(model):
    analysis = model.analyse(text=CONTRAST, lexicon=None)

    def edited(*edits):
        return attempt(lambda: brief(analysis.edited(*edits).explanation))

    kinds = "propagation negation priority conflict irrealis cancelled outweighing"
    kinds += " counterfactual reinforcement glue"
    pins = pin(CONTRAST, "good", "N"), pin(CONTRAST, "not funny", "P")
    both = analysis.edited(*pins).with_lexicon(lexicon={"film": "N"})
    return {
        "word": {role: edited(pin(CONTRAST, "cast", role)) for role in "PNODI+-"},
        "phrase": {x: edited(pin(CONTRAST, "is good", x)) for x in ("P", "N", "O", "P+", "N-")},
        "off": {kind: edited(SwitchOff(kind=kind)) for kind in kinds.split()},
        "replaced": edited(pin(CONTRAST, "good", "P"), pins[0]),
        "crossing": edited(pin(CONTRAST, "cast is", "O"), pin(CONTRAST, "is good", "P")),
        "pins and a switch": edited(*pins, SwitchOff("negation")),
        "pins and an entry": document(both.explanation),
        "kept": [dict(both.lexicon), both.edits == pins, analysis.edits],
    }


def questions(model):
    def flip(analysis, **options):
        edit = analysis.smallest_flip(**options)
        return edit and edit.to_dict()

    def asked(analysis, at):
        marginals = analysis.span_marginals(sentence=at)
        labels = ("negative", "neutral", "positive")
        ranked = analysis.top_trees(k=3, sentence=at)
        effects = analysis.word_effects(sentence=at)
        return {
            "best": {x: outline(analysis.best_tree(label=x, sentence=at)) for x in labels},
            "top": [[outline(found.tree), found.probability] for found in ranked],
            "differences": [n.text for n in ranked[0].tree.differences(other=ranked[1].tree)],
            "flip": flip(analysis, sentence=at),
            "flips": {x: attempt(flip, analysis, label=x, sentence=at) for x in labels},
            "account": account(analysis.account(sentence=at)),
            "effects": [fields(effect, "text start end fall") for effect in effects],
            "words": marginals.words,
            "marginals": marginals.probabilities.tolist(),
        }

    review = model.analyse(REVIEW, {"well-made": "P"}).edited(pin(REVIEW, "café", "N"))
    return {
        "sentence": asked(model.analyse(SHORT), 0),
        "edited": asked(review, 1),
        "review": account(review.account()),
        "trees by default": len(review.top_trees()),
    }


def look_up(model):
    def beliefs(query):
        return [fields(belief, "word listed roles") for belief in model.look_up(query=query)]

    found = {query: beliefs(query) for query in ("lovely", "although", "riser")}
    return found | {"all": len(model.look_up())}


def read_model(folder):
    base = BASE if "transformer" in folder.name else None
    model = semtree.load(model=folder, device="cpu", base=base, int8=False)
    parts = [verdicts, explanations]
    if isinstance(model, semtree.Model):
        parts += [grammar, entries, what_ifs, questions, look_up]
    return {part.__name__: part(model) for part in parts}
