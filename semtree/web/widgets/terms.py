"""The field's terms, explained where a page first uses them."""

import re

import streamlit as st

_TERMS = {  # a pattern that finds the term, and its explanation
    "SST": "**SST** is the Stanford Sentiment Treebank, of sentences from film reviews. SST-2 has "
    "two classes and SST-5 five.",
    "SST2-[SP]": "**SST2-S** trains on whole sentences only, and **SST2-P** on their phrases too.",
    "MR": "**MR** is another corpus of film reviews, tested in ten folds.",
    "(?i:tree F1)": "**Tree F1** is how far a tree's phrases match those of a syntactic parse, "
    "from 0 to 100. It does not say whether their labels are right.",
    "(?i:pair F1)": "**Pair F1** is how well opinions and their targets match those that people "
    "marked.",
    "feedback grammar": "The **feedback grammar** adds rules for whole reviews, such as events, "
    "requests and hearsay. The Grammar page lists them.",
    "RNTN|TG-RNN": "An **RNN** here is a recursive network, which builds a phrase's vector from "
    "its children's. **RNTN** adds a tensor product, and **TG-RNN** has a function for each tag.",
    "(?i:right-branching)": "A **right-branching** tree joins each word to all that follows it, "
    "and is the score to beat.",
    "Ceiling": "The **ceiling** is the tree F1 of the parse itself, once made binary.",
    "(?i:glue)": "The **glue** grammar is a baseline in which any two labels may make any label, "
    "so its rules give no reasons.",
    "(?i:irrealis)": "**Irrealis** is what is only imagined, as after “would” or “if”.",
    "(?i:guided)": "A **guided** model was also taught where its rules should act.",
    "SCM": "**SCM**, the sentiment composition module, is the grammar and its tree on top of an "
    "encoder.",
    "L_(pos|str)": "The loss **L_pos** teaches words their roles, and **L_str** pulls trees "
    "towards the parse.",
    "LoRA": "**LoRA** adapts a pretrained encoder by training only small added matrices.",
    "rank \\d": "The **rank** is the size of the small matrices that adapt a pretrained encoder.",
    "floats": "In **floats**, an encoder multiplies at full precision, and not in 8-bit integers.",
    "SGD": "**SGD** is the paper's optimiser, plain gradient descent with momentum; ours is AdamW.",
    "Unquantised": "Our word vectors are compressed and fixed. **Unquantised** ones are not "
    "compressed, and **trained** ones change with the model.",
    "SHAP": "**SHAP** is a common way to share out a verdict among words, by running the model "
    "many times.",
    "(?i:occlusion)": "**Occlusion** deletes one word at a time.",
    "(?i:calibration error)": "**Calibration error** is the mean gap between a model's confidence "
    "and how often it is right.",
    "(?i:(phrase|word) agreement)": "**Agreement** is how often a tree's phrases or words have the "
    "label that people gave them.",
    "(?i:rule use)": "**Rule use** is how often the verdict is right and the cue word acts in the "
    "tree.",
    "(?i:regularisers?)": "A **regulariser** is a loss that tells a model how a kind of word, such "
    "as a negator, should move its opinion.",
    "log-odds": "**Log-odds** are 0 when two verdicts are equally likely, and 2.2 at nine to one. "
    "**Calibration** scales them to how often the model is right.",
    "entropy": "**Entropy** is what a verdict gains by having many good trees, and not just one.",
    "paired test": "A **paired test** compares two models on the same sentences; a **p** under "
    "0.05 says that the gap is unlikely to be chance.",
    "(?i:closed classes)": "With **closed classes**, only listed words can be operators.",
    "(?i:deep heads)": "**Deep heads** score words and phrases through a hidden layer.",
    "(?i:word prior)": "The **word prior** guesses a word's polarity from its vector alone.",
    "(?i:bypass penalty)": "The **bypass penalty** keeps evidence from going round the rules.",
    "Account": "The **account** splits a verdict's score exactly among the parts of its trees.",
    "TW-|TE-": "**TW** models weigh a node by its tag, such as NP, and **TE** models read a vector "
    "for the tag. With +c, gates read the children too, and with +p the parent's tag.",
}


class Glossary:
    """Make one for a page. It explains each term once."""

    def __init__(self) -> None:
        self._waiting = dict(_TERMS)

    def explain(self, *texts: str) -> None:
        """Add a note on the terms that these texts are the first to use."""
        text = " ".join(texts)
        used = [pattern for pattern in self._waiting if re.search(rf"\b(?:{pattern})", text)]
        if used:
            st.caption(" ".join(map(self._waiting.pop, used)))
