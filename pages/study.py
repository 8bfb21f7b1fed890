"""The paper's experiments, run with our code, beside the published figures."""

from functools import partial

import streamlit as st

from semtree.study import report
from semtree.study.semantic_exhibits import SECTIONS
from semtree.web import widgets
from semtree.web.study import exhibits, teaching_curve

widgets.set_up_page("Study")
st.subheader("Does the paper replicate?", anchor=False)
with widgets.user_errors():
    st.write(
        "The experiments of Jiang et al. 2023, run with semtree on a shorter schedule. **Filled "
        "dots are ours**, and hollow diamonds are the paper's. "
        + report.progress(exhibits.evidence())
    )
views = {title: partial(exhibits.show, makers) for title, makers in SECTIONS.items()}
views_of_ours = {"Accuracy and trees": exhibits.show_curve, "Teaching": teaching_curve.show}
widgets.lazy_tabs({**views, **views_of_ours}, "study_view")
