"""The lexicons that give some words a role for the role loss."""

import string
from collections import defaultdict
from statistics import mean

from spacy.lang.en.stop_words import STOP_WORDS

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import shipped_grammar
from semtree.corpora.reading import Corpora, sst_class
from semtree.util.errors import SemtreeError


def paper_roles(grammar: Grammar) -> dict[str, str]:
    """The grammar's listed words, then stop words and punctuation as neutral, then SentiWordNet."""
    try:
        import nltk

        stop_words = nltk.corpus.stopwords.words("english")
        senses = nltk.data.load("corpora/sentiwordnet/SentiWordNet_3.0.0.txt", "text", cache=False)
    except (ImportError, LookupError) as error:
        raise SemtreeError(
            "the paper's lexicon needs NLTK and its data: pip install 'semtree[training]', then "
            "python -m nltk.downloader stopwords sentiwordnet"
        ) from error
    neutral = dict.fromkeys([*stop_words, *STOP_WORDS, *string.punctuation, "...", "--"], "O")
    paper = shipped_grammar("sentiment")
    roles = sentiwordnet_roles(senses) | neutral | paper.usual_roles
    own = {symbol: grammar.plain[name] for name, symbol in paper.plain.items()}
    return {word: own[role] for word, role in roles.items() if role in own} | grammar.usual_roles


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


def guided_roles(corpora: Corpora, grammar: Grammar) -> dict[str, str]:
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
    return roles | grammar.usual_roles


def _columns(line: str) -> list[str]:
    return line.split("\t")
