"""The Grammar page's section for downloading a grammar, and checking one of the visitor's own."""

import streamlit as st

import semtree
from semtree import Grammar, store
from semtree.core.grammar.changes import changes, unreachable
from semtree.core.grammar.files import parse_grammar, to_toml
from semtree.util.quoting import in_markdown
from semtree.web import widgets
from semtree.web.widgets.two_trees import side_by_side

_EXAMPLE = "The room was small, but the bed was not bad."


def section(name: str, model: "semtree.Model") -> None:
    with st.expander("Try a grammar of your own"):
        st.write(
            "Download this model's grammar, add labels, words or rules, and upload it to see "
            "what it does with the model's present weights."
        )
        file_name = f"{model.grammar.name}.toml"
        st.download_button(
            "Download the grammar", to_toml(model.grammar), file_name, on_click="ignore"
        )
        st.file_uploader(
            "Your grammar, in TOML", max_upload_size=1, key="grammar_upload", on_change=_keep_upload
        )
        if file := st.session_state.get("own_grammar_file"):
            st.caption(f"Checking {in_markdown(file.name)}.")
            with widgets.user_errors(stop=False):
                _check(name, model, parse_grammar(file.getvalue(), file.name))


def _keep_upload() -> None:
    """An uploader forgets its file on a change of page."""
    st.session_state.own_grammar_file = st.session_state.grammar_upload


def _check(name: str, model: "semtree.Model", grammar: Grammar) -> None:
    found = changes(model.grammar, grammar) or ["It has the same labels, rules and words."]
    st.markdown("\n".join(f"- {in_markdown(line)}" for line in found))
    if idle := unreachable(grammar):
        st.warning("  \n".join(map(in_markdown, idle)))
    else:
        st.success("Every label and rule can occur in a tree.")
    added = [kind for title, kind in grammar.kinds.items() if title not in model.grammar.kinds]
    example = next((kind.example for kind in added if kind.example), _EXAMPLE)
    kept = widgets.kept(f"grammar_trial_{example[:300]}")
    text = st.text_input("A sentence to try it on", example[:300], max_chars=300, **kept)
    explanations = model.explain(text), _with_grammar(name, model, grammar).explain(text)
    side_by_side(*explanations, ("Its own grammar", "Yours"), "own_grammar")
    start = name if name in store.shipped() else "FOLDER"
    st.caption(
        "New rules have their starting scores, and nothing is trained. To make a model of it: "
        f"`semtree train --from {start} --grammar FILE`."
    )


def _with_grammar(name: str, model: "semtree.Model", grammar: Grammar) -> "semtree.Model":
    from semtree.training.teaching.grammar_transfer import with_grammar

    state = st.session_state
    if state.get("own_grammar_model", (None, None))[0] != (
        key := (widgets.model_folder(name), grammar)
    ):
        state.own_grammar_model = key, with_grammar(model, grammar)
    return state.own_grammar_model[1]
