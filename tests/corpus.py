"""A toy corpus of our own sentences, in the layout of the real ones."""

import json
from itertools import product

from semtree.corpora.marks import TRAINING_FILES
from semtree.training.data.teacher import DOMAINS

ADJECTIVES = {"good": 3, "lovely": 4, "funny": 3, "bad": 1, "awful": 0, "dull": 1}
NOUNS = ("film", "plot", "cast", "score")
FILES = [
    "extra/dynasent_r1_dev",
    "extra/pros_cons",
    "extra/imdb_counterfactual_train",
    *(f"amazon/{domain}" for domain in ("books", "dvd", "electronics", "kitchen")),
]


def _marked(row):
    text = row["text"].partition(". ")[2]
    opinion, target = [text.index("very"), len(text) - 1], [4, text.index(" was")]
    marks = [{"label": row["label"], "opinion": opinion, "target": target}]
    return json.dumps({"text": text, "opinions": marks})


def _feedback(row):
    text = row["text"].partition(". ")[2]
    start, score = text.index("was ") + 4, 2 if row["label"] == "positive" else -2
    mark = {"span": [start, len(text) - 1], "target": [4, text.index(" was")], "score": score}
    mark |= {"kind": "opinion", "operators": [[start, start + 3]] * ("not" in text)}
    return json.dumps({"text": text, "verdict": score, "marks": [mark]})


def write_corpus(folder):
    def write(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines) + "\n")

    trees, parses, rows = [], [], []
    for (word, own), noun, negated in product(ADJECTIVES.items(), NOUNS, (False, True)):
        s = 4 - own if negated else own
        phrase = f"({s} (2 not) ({own} {word}))" if negated else f"({own} {word})"
        trees.append(f"({s} (2 (2 The) (2 {noun})) ({s} ({s} (2 is) {phrase}) (2 .)))")
        verb = f"(VP (VBZ is) {'(RB not) ' * negated}(JJ {word}))"
        parses.append(f"{'NP'[s > 2]}\t(TOP (S (NP (DT the) (NN {noun})) {verb} (. .)))")
        text = f"We saw it at the mall. The {noun} was {'not ' * negated}very {word}."
        rows.append(json.dumps({"text": text, "label": "positive" if s > 2 else "negative"}))
    for split in ("train", "dev", "test"):
        write(f"sst/{split}.txt", trees)
        write(f"parses/sst2_{split}.tsv", parses)
    for fold in range(10):
        write(
            f"parses/mr_fold{fold}.tsv",
            [row.replace("(. .)", f"(CD {fold}) (. .)") for row in parses[fold::5]],
        )
    for name in (*FILES, *DOMAINS):
        write(f"{name}.jsonl", rows)
    marked = [_marked(row) for row in map(json.loads, rows)]
    for name in TRAINING_FILES:
        for split in ("train", "dev"):
            write(f"opinions/{name}_{split}.jsonl", marked)
    write("feedback/films_train.jsonl", [_feedback(row) for row in map(json.loads, rows)])
    write("feedback/films_dev.jsonl", [json.dumps({"text": "N/A", "verdict": 0, "marks": []})])
    for name in ("tweets_train", "tweets_dev", "restaurants", "tackstrom"):
        write(f"sentences/{name}.jsonl", rows)
    sides = {w: "positive" if label > 2 else "negative" for w, label in ADJECTIVES.items()}
    for side in ("positive", "negative"):
        write(f"lexicons/hu_liu/{side}-words.txt", [w for w in sides if sides[w] == side])
    write("lexicons/vader/vader_lexicon.txt", ["good\t1.9\t0.9", "bad\t-2.5\t0.7"])
    write(
        "lexicons/mpqa/subjclueslen1-HLTEMNLP05.tff",
        [f"word1={word} pos1=adj priorpolarity={side}" for word, side in sides.items()],
    )
    write("nltk/corpora/stopwords/english", ["the", "is", "not"])
    write(
        "nltk/corpora/sentiwordnet/SentiWordNet_3.0.0.txt",
        [
            "# POS",
            "a\t1\t0.75\t0\tgood#1 fine#1\tx",
            "n\t2\t0\t0.125\tfine#2\tx",
            "a\t3\t0\t0.625\tbad#1\tx",
        ],
    )
    return folder
