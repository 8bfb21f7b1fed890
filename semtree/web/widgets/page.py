"""What every page starts with."""

from importlib.resources import files

import streamlit as st

from semtree.web import navigation
from semtree.web.visitor import identity, kept_corrections, local_storage, own_lexicon, tab_memory
from semtree.web.visitor.browser_events import draw_hidden
from semtree.web.widgets.model_choice import choose_model

_SCRIPTS = {x: (files(__package__) / f"{x}.js").read_text("utf-8") for x in ("page", "focus")}
_PAGE_STYLE = f"<style>{(files(__package__) / 'page.css').read_text('utf-8')}</style>"


def set_up_page(title: str) -> None:
    navigation.ensure()
    st.set_page_config(page_title=f"{title} · semtree", page_icon="🌳", layout="wide")
    st.html(_PAGE_STYLE)
    for name, script in _SCRIPTS.items():
        draw_hidden(name, script, {})
    identity.key()  # made now, so that the browser gets it in this run
    local_storage.synchronise(identity.STORED, own_lexicon.STORED, kept_corrections.STORED)
    tab_memory.keep_remembered()


def heading_with_model(title: str, introduction: str) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        with st.container():
            st.subheader(title, anchor=False)
            st.write(introduction)
        return choose_model()
