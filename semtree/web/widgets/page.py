"""What every page starts with."""

from importlib.resources import files
from typing import TYPE_CHECKING

import streamlit as st

from semtree.web import navigation, visitor
from semtree.web.visitor import tab_memory
from semtree.web.widgets.model_choice import choose_model

if TYPE_CHECKING:
    pass

_PAGE_STYLE = f"<style>{(files(__package__) / 'page.css').read_text('utf-8')}</style>"


def set_up_page(title: str) -> None:
    navigation.ensure()
    st.set_page_config(page_title=f"{title} · semtree", page_icon="🌳", layout="wide")
    st.html(_PAGE_STYLE)
    visitor.keep_in_browser()
    tab_memory.keep_widgets()


def heading_with_model(title: str, introduction: str) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"):
        with st.container():
            st.subheader(title, anchor=False)
            st.write(introduction)
        return choose_model()
