"""The card of each shipped model."""

import streamlit as st

from semtree import paths, storage
from semtree.web import widgets

widgets.set_up_page("Models")
folders = storage.shipped() | {paths.PARSER.name: paths.PARSER}
for tab, folder in zip(st.tabs(list(folders)), folders.values(), strict=True):
    tab.markdown((folder / storage.CARD).read_text(encoding="utf-8"), anchors=False)
