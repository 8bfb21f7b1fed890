"""The Syntax page's views of a typed sentence."""

import streamlit as st

import semtree
from semtree.render import html, syntax, syntax_charts
from semtree.util.limits import checked_text
from semtree.web import widgets
from semtree.web.visitor.tab_memory import remembered
from semtree.web.widgets import model_choice, terms

_TREE_MODELS = {"te-lstm": "TE-LSTM+c,p", "te-rnn": "TE-RNN"}
ALONG_THE_PARSE, WORD_BY_WORD = "Along the parse", "Word by word"
TABS = "syntax_view"  # their key
_LONGEST = 2_000  # characters


@st.cache_resource(show_spinner="Loading the model")
def _load(name: str) -> "semtree.SyntaxModel":
    return semtree.SyntaxModel.load(name)


def open_model(name: str) -> None:
    """Choose what the Syntax page will show."""
    st.session_state[remembered(TABS)] = ALONG_THE_PARSE if name in _TREE_MODELS else WORD_BY_WORD
    if name in _TREE_MODELS:
        st.session_state[remembered("tree_model")] = name


def _typed(model: str) -> tuple[semtree.SyntaxExplanation, int]:
    """Return the explanation of the visitor's text, and the position of the chosen sentence."""
    st.session_state.setdefault(
        "syntax_text", "The plot is not very clever, but the acting is superb."
    )
    text = st.text_input("A sentence", max_chars=_LONGEST, **widgets.kept("syntax_text"))
    explanation = _load(model).explain(checked_text(text))
    first = explanation.sentences[0]
    at = widgets.choose_sentence(explanation, (first.start, first.end), "syntax_sentence")
    if explanation.warnings:
        widgets.show_html(html.warnings_html(explanation.warnings), "syntax_warnings")
    return explanation, at


def along_the_parse() -> None:
    name = st.radio(
        "Syntax model",
        list(_TREE_MODELS),
        format_func=_TREE_MODELS.__getitem__,
        horizontal=True,
        **widgets.kept("tree_model"),
    )
    terms.Glossary().explain(*_TREE_MODELS.values())
    explanation, at = _typed(name)
    sentence = explanation.sentences[at]
    both = st.container(horizontal=True, gap="medium", key="two_wide_trees")
    parsed, latent = both.container(), both.container()
    with parsed:
        st.markdown(f"**Along our parser's tree**: `{name}`")
        markup = syntax.classes_html(sentence) + syntax.tree_html(sentence.tree)
        widgets.show_html(markup, "syntax_tree")
        gates = " An edge shows its forget gate: how much of the child's memory the parent keeps."
        st.caption(
            "Each node has its tag and its likeliest class; @ marks a part of a phrase."
            + gates * any(node.gate is not None for node in sentence.tree.walk())
        )
    with latent:
        model = model_choice.chosen_model()
        st.markdown(f"**Its semantic tree**: `{model}`")
        semantic = widgets.analyse(model, explanation.text).explanation
        other = semantic.sentences[at]
        markup = f"<p>{html.verdict_chip(other)}</p>{html.notices_html(semantic)}"
        markup += html.tree_html(other.tree, full=False)
        widgets.show_html(markup + html.reasoning_html(other.tree), "syntax_semantic")


def word_by_word() -> None:
    explanation, at = _typed("lr-bilstm")
    sentence = explanation.sentences[at]
    widgets.show_html(syntax.classes_html(sentence), "syntax_classes")
    widgets.show_chart(
        syntax_charts.steps(sentence.tree), "steps", 120 + 30 * len(sentence.tree.children)
    )
    st.caption(
        "LR-Bi-LSTM reads in both directions. Each line is one reader's expected class after each "
        "word, and the verdict joins the two at their last words."
    )
    transitions = _load("lr-bilstm").transitions
    typed = (leaf.text.lower().replace("’", "'") for leaf in sentence.tree.leaves())
    present = list(dict.fromkeys(word for word in typed if word in transitions))
    st.markdown("**What negators and intensifiers do**")
    words = st.multiselect(
        "Words",
        list(transitions),
        present[:4] or ["not", "very"],
        max_selections=4,
        **widgets.kept(f"matrices_of_{'_'.join(present)}"),  # each sentence starts with its own
    )
    widgets.show_panels({f"“{w}”": syntax_charts.matrix(transitions[w]) for w in words}, "matrices")
    st.caption(
        "A row is the class before the word, and its cells are what the word's learned matrix "
        "makes of it. A negator's starts as a reversal, and an intensifier's as no change. They "
        "guide training; the verdict itself does not pass through them."
    )
