"""One sentence under several grammars and recipes, beside its syntax."""

import hashlib
from dataclasses import replace
from itertools import count

import streamlit as st

import semtree
from semtree import Lexicon, Parse, SemtreeError
from semtree.core.parse import looks_labelled
from semtree.render import html, tables
from semtree.text import segment
from semtree.text.language import warnings_for
from semtree.util.limits import MAX_SENTENCE_WORDS, checked_text
from semtree.util.quoting import in_markdown, shortened
from semtree.web import visitor, widgets
from semtree.web.compare import treebank
from semtree.web.widgets import model_choice, terms

TYPED, PASTED, STORED = "Type a sentence", "Paste a parse", "Browse SST"
OPENING, ALL = "bilstm", "All"  # that model has both twins, and needs no download
RECIPES = {"": "guided recipe", "-paper": "the paper's recipe", "-glue": "the paper's recipe"}
state = st.session_state
warnings: list[str] = []


def typed() -> tuple[Parse, str]:
    state.setdefault("compared", "The film is long, but not dull.")
    text = checked_text(st.text_input("A sentence", **widgets.kept("compared")))
    parser = widgets.load_parser()
    parses, at = parser.parse(text), 0
    if len(parses) > 1:
        names = [f"{n}. {shortened(' '.join(p.words), 100)}" for n, p in enumerate(parses, 1)]
        at = names.index(widgets.kept_choice("Which sentence", names, "compared_sentence"))
    warnings.extend(warnings_for(segment(text)))
    test = parser.manifest.training["test"]
    return parses[at], (
        "From semtree's own parser. Against the Berkeley parses of the SST-2 test set, its "
        f"labelled bracket F1 is {test['bracket_f1']:.1f} and its tagging accuracy "
        f"{test['tagging_accuracy']:.1f}."
    )


def pasted() -> tuple[Parse, str]:
    state.setdefault("pasted", "(S (NP (DT The) (NN soup)) (VP (VBD was) (RB not) (JJ bad)) (. .))")
    text = checked_text(st.text_area("A bracketed parse", **widgets.kept("pasted")))
    guess = looks_labelled(text)
    key = f"labelled_{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"  # for this text
    labelled = st.checkbox("Brackets start with a label, such as NP", guess, **widgets.kept(key))
    parse = Parse.from_brackets(text, labelled=None if labelled == guess else labelled)
    if len(parse.words) > MAX_SENTENCE_WORDS:
        raise SemtreeError(f"the parse has over {MAX_SENTENCE_WORDS} words")
    st.caption(f"Its words: {in_markdown(' '.join(parse.words))}")
    return parse, "As you pasted it."


def stored() -> tuple[Parse, Parse | None]:
    with st.container(horizontal=True):
        split = st.selectbox("Part", ("dev", "test", "train"), width=140, **widgets.kept("split"))
        sentences = treebank.sentences(split)
        number = st.number_input(
            f"Sentence (1 to {len(sentences):,})",
            1,
            len(sentences),
            width=200,
            **widgets.kept(f"number_{split}"),
        )
    st.write(in_markdown(" ".join(sentences[number - 1][0].words)))
    return sentences[number - 1]


widgets.set_up_page("Compare")
st.subheader("How does a semantic tree differ from syntax?", anchor=False)
options = [TYPED, PASTED, *([STORED] if treebank.available() else [])]
folders = model_choice.offered()
twins = {name + suffix for name in folders for suffix in RECIPES if suffix} & set(folders)
paired = [name for name in folders if f"{name}-paper" in twins]
alone = [name for name in folders if name not in {*twins, *paired}]
models = sorted(paired + alone, key=lambda name: name != OPENING)
with st.container(horizontal=True, gap="medium"):
    source = st.radio("Sentence", options, horizontal=True, **widgets.kept("source"))
    chosen = st.radio(
        "Model",
        [*models, ALL],
        format_func=lambda x: in_markdown(
            model_choice.with_download(x, folders[x]) if x in folders else x
        ),
        horizontal=True,
        **widgets.kept("compared_model"),
    )
st.caption(
    f"The models {in_markdown(' and '.join(paired))} are shown with two twins, which have the same "
    "encoder and were trained by the paper's recipe: one with the paper's grammar, and one with "
    f"the glue grammar. There is no such twin for {in_markdown(', '.join(alone))}."
)
crowd = None
with st.container(), widgets.user_errors():
    if source == STORED:
        (parse, crowd), origin = stored(), "The stored Berkeley parse (Jiang et al. 2023)."
    else:
        parse, origin = typed() if source == TYPED else pasted()
names = {
    name + suffix: recipe
    for suffix, recipe in RECIPES.items()
    for name in models
    if chosen in (name, ALL) and name + suffix in folders
}
first = next(iter(names))
with st.container(), widgets.user_errors():
    own = bool(visitor.lexicon()) and st.toggle(
        "Apply my lexicon", **widgets.kept("compare_with_lexicon")
    )
    entries = None if own else Lexicon()
    found = {name: widgets.analyse(name, parse.words, entries).explanation for name in names}
comparisons = {name: semtree.compare(e.sentences[0].tree, parse) for name, e in found.items()}
shared = [w for w in found[first].warnings if all(w in e.warnings for e in found.values())]
warnings = list(dict.fromkeys(warnings + shared))
summary = tables.comparison_html(found, comparisons, parse)
widgets.show_html(html.warnings_html(warnings) + summary, "summary")
terms.Glossary().explain(summary, *names.values())

panels = (column for _ in count() for column in st.columns(2, gap="medium"))
with next(panels):
    st.markdown(f"**Syntactic parse**, marked against `{first}`")
    widgets.show_html(tables.parse_html(parse, comparisons[first]), "skeleton")
    st.caption(origin)
if crowd:
    with next(panels):
        st.markdown("**Human phrase labels**")
        widgets.show_html(tables.crowd_html(crowd), "crowd")
        st.caption("From the Stanford Sentiment Treebank (Socher et al. 2013), on its own tree.")
for name, explanation in found.items():
    with next(panels):
        st.markdown(f"**{explanation.grammar.name.capitalize()} grammar, {names[name]}**: `{name}`")
        tree = explanation.sentences[0].tree
        unsaid = tuple(w for w in explanation.warnings if w not in warnings)
        notices = html.notices_html(replace(explanation, warnings=unsaid))
        widgets.show_html(notices + tables.compared_html(tree, comparisons[name]), f"tree_{name}")
