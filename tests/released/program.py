"""A user's program, written against 0.1.0. It returns all that it sees as plain values."""

import inspect
import json
import shutil
import tempfile
from functools import cache, partial
from xml.etree import ElementTree

import semtree
from semtree import Lexicon, Parse, PinLabel, SemtreeError, SwitchOff, render
from tests.released.frozen import DATA

MODELS = DATA / "models"
BASE = MODELS / "tiny-bert"
SEMANTIC = ("guided", "paper", "glue", "transformer", "adapted")
SYNTAX = ("recursive", "tree-lstm", "sequential")
SHIPPED = ("bilstm-paper", "bilstm-glue", "te-rnn", "te-lstm", "lr-bilstm")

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


@cache
def load(name):
    base = BASE if name == "transformer" else None
    return semtree.load(model=MODELS / name, device="cpu", base=base, int8=False)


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


def formats(model):
    """What each format holds, apart from its wording and its looks."""
    e = model.explain("The plot is not very dull. Lovely cast!")
    words = ("plot", "dull", "Lovely")

    def shown(text):
        return [word for word in words if word in text]

    def drawn(svg):
        root = ElementTree.fromstring(svg)
        return [root.tag, shown("".join(root.itertext()))]

    exported = {name: render.export(explanation=e, format=name, full=True) for name in FORMATS}
    return {
        "brackets": render.to_brackets(explanation=e),
        "escaped brackets": render.to_brackets(model.explain(WORDS)),
        "text": [
            shown(render.to_text(explanation=e, full=True)),
            e.label in render.to_text(e).lower(),
        ],
        "edges": [
            render.to_dot(explanation=e, full=full, sentence=at).count("->")
            for full in (False, True)
            for at in (None, 1)
        ],
        "svg": [drawn(render.to_svg(explanation=e, full=True, sentence=at)) for at in (None, 1)],
        "png": render.to_png(explanation=e, full=False, sentence=0)[:8].hex(),
        "html": [shown(page := render.to_html(explanation=e, full=True)), "<script" in page],
        "notebook": shown(e._repr_html_()),
        "reason": len(render.reason(explanation=e).splitlines()),
        "exported": {name: type(content).__name__ for name, content in exported.items()},
        "exported json": json.loads(exported["json"]) == json.loads(json.dumps(e.to_dict())),
        "exported ptb": exported["ptb"].decode(),
    }


def values(model):
    analysis = model.analyse(REVIEW)
    e, found = analysis.explanation, analysis.account(0)
    sentence = e.sentences[1]
    tree, steps = sentence.tree, render.reasoning(tree=e.sentences[0].tree)
    return {
        "types": [
            isinstance(model, semtree.Model),
            isinstance(analysis, semtree.Analysis),
            isinstance(e, semtree.Explanation) and isinstance(e, semtree.Verdict),
            isinstance(sentence, semtree.SentenceExplanation),
            isinstance(tree, semtree.Node),
            isinstance(found, semtree.Account),
            isinstance(found.contributions[0], semtree.Contribution),
        ],
        "explanation": fields(e, "model text warnings edits"),
        "leading": e.leading_sentence.start,
        "sentence": [fields(sentence, "start end weight"), sentence.to_dict()],
        "verdict": model.predict_many([SHORT])[0].to_dict(),
        "node": [tree.to_dict(), [child.text for child in tree.children]],
        "leaves": [leaf.text for leaf in tree.leaves()],
        "by words": sorted([*span, node.text] for span, node in tree.by_words().items()),
        "equal": [e == model.explain(REVIEW), tree in {tree}],
        "reasoning": [type(steps).__name__, sorted({type(step).__name__ for step in steps})],
        "described": [
            "plot" in pin(SHORT, "plot", "P").describe(text=SHORT),
            "negation" in SwitchOff("negation").describe(text=SHORT),
        ],
        "notebook": "café" in analysis._repr_html_(),
    }


def syntax_values(model):
    e, (found,) = model.explain(SHORT), model.predict_many([SHORT])
    (sentence,) = e.sentences
    names = "tag start end text classes gate from_left"
    return {
        "types": [
            isinstance(model, semtree.SyntaxModel),
            isinstance(e, semtree.SyntaxExplanation) and isinstance(e, semtree.Verdict),
            isinstance(found, semtree.SyntaxVerdict),
            isinstance(sentence, semtree.SyntaxSentence),
            isinstance(sentence.tree, semtree.SyntaxNode),
        ],
        "explanation": fields(e, "model text classes warnings"),
        "verdict": [found.to_dict(), list(found.classes)],
        "sentence": fields(sentence, "start end weight classes"),
        "nodes": [fields(node, names) for node in sentence.tree.walk()],
        "leaves": [leaf.to_dict() for leaf in sentence.tree.leaves()],
        "transitions": model.transitions,
        "lexicon": attempt(model.explain, SHORT, POLAR),
    }


def parses(folder):
    parser = semtree.load_parser(folder=folder, device="cpu")
    found = [*parser.parse(text=REVIEW), *(p for (p,) in parser.parse_many(inputs=[SHORT, WORDS]))]
    return {
        "type": isinstance(parser, semtree.Parser),
        "parses": [[parse.to_brackets(), parse.words, parse.tags] for parse in found],
    }


def own_parser():
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(MODELS / "parser.zip", folder)
        parser = semtree.Parser.load(folder=folder, device="cpu")
        return parses(folder) | {"loaded by its class": parser.parse(SHORT)[0].to_brackets()}


def comparison():
    parse = Parse.from_brackets(
        text="(S (NP (DT The) (NN plot)) (VP (VBZ is) (RB not) (ADJP (JJ dull))) (. .))"
    )
    tree = load("paper").explain(list(parse.words)).sentences[0].tree
    found = semtree.compare(tree=tree, parse=parse)
    return {
        "type": isinstance(found, semtree.Comparison),
        "spans": [sorted(found.shared), sorted(found.crossing), sorted(found.crossed)],
        "f1": found.f1,
        "parse": fields(parse, "words tags root"),
        "labels": sorted(parse.labels.items()),
        "constituents": sorted(parse.spans.items()),
        "binarised": sorted(parse.binarised),
        "children": list(parse.children(span=parse.root)),
        "equal": parse == Parse(words=parse.words, labels=parse.labels),
    }


def lexicons():
    lexicon = Lexicon(entries=POLAR | OPERATORS)
    files = sorted((DATA / "lexicons").iterdir())
    return {
        "read": {f.name: attempt(lambda f=f: list(Lexicon.read(path=f).items())) for f in files},
        "bytes": list(Lexicon.from_bytes(content=b"sick,P\n", name="mine").items()),
        "pairs": list(Lexicon.from_pairs(pairs=[("Sick", "positive"), ("meh", "N")]).items()),
        "updated": list(lexicon.updated(entries={"SICK": "N", "meh": "O"}).items()),
        "used": sorted(lexicon.compiled().used_in(text="Ripped off, and far from it")),
        "mapping": [len(lexicon), lexicon["Rip Off"], "meh" in lexicon, len(Lexicon())],
    }


def loaders():
    found = [
        semtree.load(str(MODELS / "paper")),
        semtree.Model.load(model=MODELS / "transformer", device="cpu", base=str(BASE), int8=False),
        semtree.SyntaxModel.load(model=MODELS / "recursive", device="cpu"),
    ]
    return {
        "scores": [model.explain(SHORT).score for model in found],
        "default": semtree.load().name,
    }


def shipped(name):
    return [verdict(found) for found in semtree.load(name, "cpu").predict_many(TEXTS)]


FORMATS = ("text", "json", "ptb", "dot", "svg", "png", "html")
_COMMON = (verdicts, explanations, formats)


def _of(name, part):
    return part(load(name))


# For each file of frozen results, the call that gives each of its parts.
PARTS = {
    **{
        name: {
            part.__name__: partial(_of, name, part)
            for part in (*_COMMON, grammar, entries, what_ifs, questions, look_up, values)
        }
        for name in SEMANTIC
    },
    **{
        name: {part.__name__: partial(_of, name, part) for part in (*_COMMON, syntax_values)}
        for name in SYNTAX
    },
    "parser": {"own": own_parser, "shipped": partial(parses, None)},
    "shipped": {name: partial(shipped, name) for name in SHIPPED},
    "library": {part.__name__: part for part in (comparison, lexicons, loaders)},
}


def parameters(function):
    """Each parameter's name, its kind, and its default if it has one."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]
