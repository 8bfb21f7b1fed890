"""How `data` was made. It runs only on the release, whose internals it uses: see README.md."""

# The modules below are the release's, and may not exist in this checkout.
# ruff: noqa: I001

import dataclasses
import inspect
import json
import os
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from itertools import product
from pathlib import Path
from unittest import mock

import openpyxl
import safetensors.torch
import torch
import transformers

import semtree
from semtree import Lexicon, PinLabel, SwitchOff, render
from semtree.cli import main
from semtree.links import Link
from semtree.reviews.scoring.journal import Journal
from tests.corpus import ADJECTIVES, NOUNS, write_corpus
from tests.released import commands, program
from tests.released.frozen import DATA, checksums

SCHEDULE = "epochs = 12\nbatch_size = 8\nlearning_rate = 0.01\n"
PAPER = 'lexicon = "guided"\nhead_learning_rate = 0.01\n[network]\n'
BILSTM = 'encoder = { kind = "bilstm", hidden = 4 }\n'
RECIPES = {
    "guided": """lexicon = "guided"
binarise = false
head_learning_rate = 0.01
[network]
grammar = "extended"
closed_classes = true
word_prior = true
head_width = 8
encoder = { kind = "bilstm", hidden = 6, role_layer = 0 }
[losses]
phrases = 1.0
words = 1.0
guidance = 0.4
bypass = 0.01
[sources]
sst = 1
pros_cons = 0.5
composed = 0.004
""",
    "paper": f'head_learning_rate = 0.01\n[network]\ngrammar = "sentiment"\n{BILSTM}',
    "glue": f'head_learning_rate = 0.01\n[network]\ngrammar = "glue"\n{BILSTM}',
    "transformer": f"""{PAPER}grammar = "extended"
head_width = 4
encoder = {{ kind = "transformer", base = "tiny-bert", rank = 2, frozen_layers = 1 }}
""",
    "recursive": """kind = "syntax"
dataset = "sst2-p"
[network]
word_size = 0
encoder = { kind = "recursive", size = 4, tensor = true, tags = "guided", private_matrices = 2 }
""",
    "tree-lstm": """kind = "syntax"
[network]
word_size = 1
encoder = { kind = "tree-lstm", size = 4, tags = "embedded", combined = true, paired = true }
""",
    "sequential": """kind = "syntax"
[network]
word_size = 0
[network.encoder]
kind = "lstm"
size = 4
bidirectional = true
regularisers = ["non-sentiment", "sentiment", "negation", "intensity"]
""",
    "parser": 'kind = "parser"\n[network]\nhidden = 4\nlayers = 1\nhead_width = 8\n',
}


def write(name, content):
    (path := DATA / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def freeze(name, parts):
    """One line for each part, with six decimals."""
    rounded = json.loads(json.dumps(parts), parse_float=lambda x: round(float(x), 6))
    compact = {"ensure_ascii": False, "separators": (",", ":"), "allow_nan": False}
    lines = (f"{json.dumps(k)}:{json.dumps(v, **compact)}" for k, v in rounded.items())
    write(f"expected/{name}.json", "{\n" + ",\n".join(lines) + "\n}\n")


def inputs():
    write_corpus(DATA / "corpus")
    shutil.rmtree(DATA / "corpus/amazon")
    for unused in ("dynasent_r1_dev", "imdb_counterfactual_train"):
        (DATA / f"corpus/extra/{unused}.jsonl").unlink()
    for name, recipe in RECIPES.items():
        write(f"recipes/{name}.toml", f'name = "{name}"\n{SCHEDULE}{recipe}')

    (DATA / "lexicons").mkdir()
    lexicon = Lexicon(program.POLAR | program.OPERATORS | {"café": "P", "-ish": "-", "a, b": "O"})
    for suffix in ("csv", "tsv", "json"):
        lexicon.save(DATA / f"lexicons/saved.{suffix}")
    for name, content in {
        "bare.json": '{"sick": "P", "rip off": "negative"}',
        "no-header.csv": "# slang\nsick,positive\n\nrip off,N\nfar from,negator\n",
        "scores.tsv": "sick\t2.5\nmeh\t-0.4\nplot\t0\n",
        "bars.csv": "sick|P\nmeh|N\n",
        "windows.csv": "My list\r\nnote;role;word\r\nx;P;café\r\ny;N;naïve\r\n".encode("cp1252"),
        "utf-16.tsv": "word\trole\r\ncafé\tpositive\r\n😀\tP\r\n".encode("utf-16"),
        "bad-role.csv": "word,role\nsick,P\nmeh,sparkly\n",
        "bad-twice.csv": "sick,P\nSick,N\n",
    }.items():
        write(f"lexicons/{name}", content)

    texts = [program.SHORT, program.SLANG, "", "The café was lovely. Not the cast."]
    workbook = openpyxl.Workbook()
    workbook.active.append(["note"])
    workbook.active.append(["This is the wrong sheet."])
    sheet = workbook.create_sheet("Second")
    for row in [("id", "Comment"), *enumerate(texts)]:
        sheet.append(row)
    lines = [f'00{n};"{text}";=A{n}' for n, text in enumerate(texts)]
    write("tables/excel.csv", "\r\n".join(["id;Review;status", *lines, ""]).encode("cp1252"))
    workbook.save(DATA / "tables/reviews.xlsx")
    records = (json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    write("tables/reviews.jsonl", "".join(records))
    write("tables/reviews.txt", "\n".join(texts) + "\n")
    labelled = [
        f"{opening} {noun} is {word}.;{stars}\n"
        for opening, noun in product(("The", "This", "Their", "Our"), NOUNS)
        for word, stars in (("sick", 5), ("lovely", 4), ("tame", 1), ("dull", 2))
    ]
    write("tables/labelled.csv", "".join(["text;stars\n", *labelled]))
    nouns = (*NOUNS, "room", "soup", "staff", "view", "bed", "price")
    frames = product(nouns, ("is", "was not", "would be", "seems"), ADJECTIVES, ".!")
    reviews = [f"{n},The {a} {b} {c}{d}\n" for n, (a, b, c, d) in enumerate(frames)]
    write("journal/reviews.csv", "".join(["id,review\n", *reviews]))


def base():
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *ADJECTIVES, *NOUNS]
    letters = "abcdefghijklmnopqrstuvwxyz"
    words += ["the", "is", "not", "but", "very", *".,!'-", *letters, *(f"##{x}" for x in letters)]
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=256,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(program.BASE)
    vocabulary = {word: at for at, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(program.BASE)


def spread_rule_scores(folder):
    """Training leaves unused rules with equal scores, which would hide a reordering."""
    weights = safetensors.torch.load_file(folder / "weights.safetensors")
    scores = torch.cat([weights["binary"], weights["unary"]]).float()
    scores += 0.2 * torch.randn(len(scores), generator=torch.Generator().manual_seed(0))
    order = scores.argsort()
    scores[order] += 0.01 * (torch.arange(len(scores)) - len(scores) / 2)
    binary, unary = scores.half().split([len(weights["binary"]), len(weights["unary"])])
    weights |= {"binary": binary.clone(), "unary": unary.clone()}
    (folder / "weights.safetensors").write_bytes(safetensors.torch.save(weights))


def pack_parser(folder):
    """Its table of spellings has a fixed size, over 1 MB. Only the signs stay, which zip well."""
    weights = safetensors.torch.load_file(folder / "weights.safetensors")
    table = weights["spelling.weight"]
    weights["spelling.weight"] = table.sign() * table.abs().mean()
    (folder / "weights.safetensors").write_bytes(safetensors.torch.save(weights))
    shutil.make_archive(str(folder), "zip", folder)
    shutil.rmtree(folder)


def models():
    base()
    with (
        chdir(program.MODELS),
        mock.patch("nltk.data.path", [str(DATA / "corpus/nltk")]),
        tempfile.TemporaryDirectory() as other,
    ):
        # The parser learns from no sentence that is held out, so it needs others held out.
        shutil.copytree("../corpus", other, dirs_exist_ok=True)
        for split in ("dev", "test"):
            Path(other, f"sst/{split}.txt").write_text("(3 (2 Quite) (3 fine))\n")
            Path(other, f"parses/sst2_{split}.tsv").write_text(
                "P\t(TOP (S (NP (DT the) (NN end)) (VP (VBZ is) (JJ fine)) (. .)))\n"
            )
        for name in RECIPES:
            data = other if name == "parser" else "../corpus"
            assert main(["train", f"../recipes/{name}.toml", "--data", data, "-o", name]) == 0
            if name in program.SEMANTIC:
                spread_rule_scores(Path(name))
        line = "train --from guided ../tables/labelled.csv --epochs 1 -o adapted"
        assert main(line.split()) == 0
    pack_parser(program.MODELS / "parser")
    shutil.rmtree(DATA / "corpus/nltk")


def journal():
    """Stop a run in the middle of a line, after its first chunk."""
    add = Journal.add

    def dying(self, results):
        if self.done:
            self._file.write(json.dumps(results[0]).encode()[:20])
            raise KeyboardInterrupt
        add(self, results)

    with chdir(DATA), mock.patch.object(Journal, "add", dying):
        assert main(commands.RESUMED.split()) == 130
    (DATA / "journal/.explained.csv.lock").unlink(missing_ok=True)
    whole = {}
    for name, model in (("same model", "bilstm-paper"), ("other model", "models/paper")):
        out = commands.output(DATA, f"predict journal/reviews.csv --model {model}")
        whole[name] = commands.delimited(out)
    freeze("journal", whole)


def links():
    text = "Far from a rip off: the café & bar are 100% sick 😀, but not cheap."
    edits = program.pin(text, "cheap", "P"), program.pin(text, "not cheap", "N")
    entries = Lexicon({"rip off": "N", "far from": "D", "sick": "P", "a:b": "+"})
    found = {}
    for name, link in {
        "plain": Link(program.SHORT, "bilstm-glue"),
        "everything": Link(text, "bilstm-paper", (*edits, SwitchOff("irrealis")), entries),
        "operators": Link("Good yet dull.", "bilstm-paper", (PinLabel(5, 8, "+"),)),
        "default model": Link(program.SHORT, "bilstm", (PinLabel(16, 20, "P"),)),
    }.items():
        found[name] = {
            "query": link.to_query(),
            "text": link.text,
            "model": link.model,
            "edits": [edit.to_dict() for edit in link.edits],
            "entries": dict(link.entries),
        }
        if link.model != "bilstm":
            analysis = semtree.load(link.model).analyse(link.text, link.entries)
            found[name]["verdict"] = program.verdict(analysis.edited(*link.edits).explanation)
    freeze("links", found)


def interface():
    names, signatures = [], {}
    for prefix, module in (("", semtree), ("render.", render)):
        for name in module.__all__:
            value, members = getattr(module, name), set()
            if inspect.isclass(value) and name != "SemtreeError":
                members = {m for m in dir(value) if m[0] != "_"} - {"matcher"}
            found = {prefix + name: value} | {f"{name}.{m}": getattr(value, m) for m in members}
            if inspect.isclass(value) and dataclasses.is_dataclass(value):
                for field in dataclasses.fields(value):
                    found.pop(f"{name}.{field.name}", None)
            names += found
            # These are made by loaders, from parts that are not public.
            for internal in ("Analysis", "Model", "Parser", "SyntaxModel", "SemtreeError"):
                found.pop(internal, None)
            signatures |= {k: program.parameters(v) for k, v in found.items() if callable(v)}
    flags = {}
    for command in ("app", "explain", "predict", "train", "evaluate", "study", "data", "models"):
        usage = commands.output(DATA, f"{command} --help").split("\n\n")[0]
        flags[command] = sorted(set(re.findall(r"(?<![\w-])--[a-z][\w-]*", usage)))
    signatures = dict(sorted(signatures.items()))
    freeze("interface", {"names": sorted(names), "signatures": signatures, "flags": flags})


def library():
    for name, parts in program.PARTS.items():
        freeze(name, {part: call() for part, call in parts.items()})


def command_line():
    found = {}
    for name, command in commands.COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            found[name] = command(Path(shutil.copytree(DATA, Path(folder, "data"))))
    freeze("commands", found)


def seal():
    write("checksums.json", json.dumps(checksums(), indent=1) + "\n")


if __name__ == "__main__":
    os.environ["HF_HUB_OFFLINE"] = "1"
    for step in (inputs, models, journal, links, interface, library, command_line, seal):
        if step.__name__ in sys.argv[1:] or not sys.argv[1:]:
            step()
