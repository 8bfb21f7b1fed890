"""One sentence under several grammars and recipes, beside its syntax."""

import streamlit as st

import semtree
from semtree import Parse, SemtreeError
from semtree.limits import MAX_SENTENCE_WORDS, checked_text
from semtree.quoting import in_markdown, shortened
from semtree.render import tables
from semtree.web import treebank, widgets

TYPED, PASTED, STORED = "Type a sentence", "Paste a parse", "Browse SST"
SETS = {
    "BiLSTM": ["bilstm", "bilstm-paper", "bilstm-glue"],
    "BERT": ["bert", "bert-paper", "bert-glue"],
}
TITLES = {
    "": "Sentiment grammar, guided recipe",
    "paper": "Sentiment grammar, the paper's recipe",
    "glue": "Glue grammar, the paper's recipe",
}
state = st.session_state


def typed() -> tuple[Parse, str]:
    state.setdefault("compared", "The film is long, but not dull.")
    text = checked_text(st.text_input("A sentence", key="compared", persist_state="session"))
    parser = widgets.load_parser()
    parses, at = parser.parse(text), 0
    if len(parses) > 1:
        names = [f"{n}. {shortened(' '.join(p.words), 100)}" for n, p in enumerate(parses, 1)]
        at = names.index(st.selectbox("Which sentence", names))
    test = parser.manifest.training["test"]
    return parses[at], (
        "From semtree's own parser. Against the Berkeley parses of the SST-2 test set, its "
        f"labelled bracket F1 is {test['bracket_f1']:.1f} and its tagging accuracy "
        f"{test['tagging_accuracy']:.1f}."
    )


def pasted() -> tuple[Parse, str]:
    state.setdefault("pasted", "(S (NP (DT The) (NN soup)) (VP (VBD was) (RB not) (JJ bad)) (. .))")
    parse = Parse.from_brackets(
        checked_text(st.text_area("A bracketed parse", key="pasted", persist_state="session"))
    )
    if len(parse.words) > MAX_SENTENCE_WORDS:
        raise SemtreeError(f"the parse has over {MAX_SENTENCE_WORDS} words")
    return parse, "As you pasted it."


def stored() -> tuple[Parse, Parse | None]:
    with st.container(horizontal=True):
        split = st.selectbox("Part", ("dev", "test", "train"), width=140)
        sentences = treebank.sentences(split)
        number = st.number_input(
            f"Sentence (1 to {len(sentences):,})", 1, len(sentences), width=200
        )
    st.write(in_markdown(" ".join(sentences[number - 1][0].words)))
    return sentences[number - 1]


widgets.set_up_page("Compare")
st.subheader("How does a semantic tree differ from syntax?", anchor=False)
sources, encoders = st.columns([3, 1])
options = [TYPED, PASTED, *([STORED] if treebank.available() else [])]
source = sources.radio("Sentence", options, horizontal=True, key="source", persist_state="session")
encoder = encoders.radio(
    "Encoder", [*SETS, "Both"], horizontal=True, key="encoder", persist_state="session"
)
crowd = None
with st.container(), widgets.user_errors():
    if source == STORED:
        (parse, crowd), origin = stored(), "The stored Berkeley parse (Jiang et al. 2023)."
    else:
        parse, origin = typed() if source == TYPED else pasted()
names = SETS.get(encoder) or [name for pair in zip(*SETS.values(), strict=True) for name in pair]
with st.container(), widgets.user_errors():
    found = {name: widgets.analyse(name, parse.words).explanation for name in names}
comparisons = {name: semtree.compare(e.sentences[0].tree, parse) for name, e in found.items()}
widgets.show_html(tables.comparison_html(found, comparisons, parse), "summary")

panels = (column for _ in range(4) for column in st.columns(2, gap="medium"))
with next(panels):
    st.markdown(f"**PTB skeleton**, marked against `{names[0]}`")
    widgets.show_html(tables.parse_html(parse, comparisons[names[0]]), "skeleton")
    st.caption(origin)
if crowd:
    with next(panels):
        st.markdown("**Human phrase labels**")
        widgets.show_html(tables.crowd_html(crowd), "crowd")
        st.caption("From the Stanford Sentiment Treebank (Socher et al. 2013), on its own tree.")
for name, explanation in found.items():
    with next(panels):
        st.markdown(f"**{TITLES[name.partition('-')[2]]}**: `{name}`")
        tree = explanation.sentences[0].tree
        widgets.show_html(tables.compared_html(tree, comparisons[name]), f"tree_{name}")
