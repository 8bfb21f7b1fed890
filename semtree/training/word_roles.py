"""The lexicons that give some words a role for the role loss."""

import string
from collections import defaultdict
from statistics import mean

import nltk
from spacy.lang.en.stop_words import STOP_WORDS

from semtree import function_words
from semtree.errors import SemtreeError
from semtree.training.corpora import Corpora, sst_class


def paper_roles() -> dict[str, str]:
    """Table 7, then stop words and punctuation as O, then SentiWordNet."""
    try:
        stop_words = nltk.corpus.stopwords.words("english")
        senses = nltk.data.load("corpora/sentiwordnet/SentiWordNet_3.0.0.txt", "text", cache=False)
    except LookupError as error:
        raise SemtreeError(
            "the paper's lexicon needs data: python -m nltk.downloader stopwords sentiwordnet"
        ) from error
    neutral = dict.fromkeys([*stop_words, *STOP_WORDS, *string.punctuation, "...", "--"], "O")
    return sentiwordnet_roles(senses) | neutral | function_words.PAPER.operators


def sentiwordnet_roles(senses: str) -> dict[str, str]:
    """A lemma is P or N where that score's mean over its senses exceeds 0.5."""
    scores: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for line in senses.splitlines():
        if line[:1].isalpha():
            _, _, positive, negative, lemmas, *_ = line.split("\t")
            for lemma in lemmas.split():
                scores[lemma.partition("#")[0], "P"].append(float(positive))
                scores[lemma.partition("#")[0], "N"].append(float(negative))
    return {word: role for (word, role), values in scores.items() if mean(values) > 0.5}


def guided_roles(corpora: Corpora) -> dict[str, str]:
    """Function words, then SST's word labels and two opinion lexicons where they do not clash."""
    votes: defaultdict[str, list[str]] = defaultdict(list)
    for role, name in (("P", "positive"), ("N", "negative")):
        for word in corpora.read(f"lexicons/hu_liu/{name}-words.txt", str, "latin-1"):
            votes[word].append(role)
    for word, valence, *_ in corpora.read("lexicons/vader/vader_lexicon.txt", _columns):
        if abs(float(valence)) >= 1.5:
            votes[word].append("P" if float(valence) > 0 else "N")
    crowd = {
        word.lower(): "NOP"[sst_class(tree.spans[at, at + 1])]
        for tree in corpora.sst("train")
        for at, word in enumerate(tree.words)
    }
    for word, role in crowd.items():
        # SST's raters leave many polar words neutral, so two lexicons outvote them.
        if role != "O" or len(votes[word]) < 2:
            votes[word].append(role)
    roles = {word: cast[0] for word, cast in votes.items() if len(set(cast)) == 1}
    operators = {word: listed[0] for word, listed in function_words.GUIDED.operators.items()}
    return roles | dict.fromkeys(function_words.GUIDED.neutral, "O") | operators


def _columns(line: str) -> list[str]:
    return line.split("\t")
