"""Sentiment along a given parse and word by word, and the study of those models."""

from functools import partial

import streamlit as st

from semtree.study.syntax_exhibits import SECTIONS
from semtree.web import widgets
from semtree.web.study import exhibits
from semtree.web.syntax import syntax_views

widgets.set_up_page("Syntax")
st.subheader("What if sentiment follows the parse?", anchor=False)
st.write(
    "A semantic tree is latent. The models of Huang, Qian and Zhu are given a parse, or read word "
    "by word, and judge every step in five classes."
)
views = {title: partial(exhibits.show, makers) for title, makers in SECTIONS.items()}
live = {
    syntax_views.ALONG_THE_PARSE: syntax_views.along_the_parse,
    syntax_views.WORD_BY_WORD: syntax_views.word_by_word,
}
widgets.lazy_tabs({**live, **views}, syntax_views.TABS)
