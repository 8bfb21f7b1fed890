"""SST's sentences for the Compare page, if the corpora are on disk."""

import streamlit as st

from semtree import Parse
from semtree.corpora.reading import Corpora, letters
from semtree.util import paths


def available() -> bool:
    return (paths.corpora() / "sst").is_dir() and (paths.corpora() / "parses").is_dir()


@st.cache_resource(show_spinner="Reading the treebank")
def sentences(split: str) -> list[tuple[Parse, Parse | None]]:
    """Return each stored parse, with the tree of the crowd's labels for the same sentence."""
    corpora = Corpora(paths.corpora())
    labelled = {letters(tree): tree for tree in corpora.sst(split)}
    return [(parse, labelled.get(letters(parse))) for parse in corpora.parses(split)]
