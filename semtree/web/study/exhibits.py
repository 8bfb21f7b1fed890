"""Show the study's exhibits. They come from the result files alone."""

import re
from collections.abc import Callable, Iterable

import streamlit as st

from semtree.render import html
from semtree.study import semantic_exhibits
from semtree.study.evidence import Evidence
from semtree.study.exhibit import Exhibit
from semtree.util import paths
from semtree.web import widgets
from semtree.web.visitor.tab_memory import remembered
from semtree.web.widgets import terms

Maker = Callable[[Evidence], Exhibit | None]
NOT_RUN = "None of these runs is finished. `semtree study` carries them out."


def evidence() -> Evidence:
    return _read(max((file.stat().st_mtime for file in paths.STUDY.glob("*.json")), default=0))


@st.cache_resource(max_entries=1, show_spinner="Reading the results")
def _read(changed: float) -> Evidence:
    return Evidence.read(paths.STUDY)


def show(makers: Iterable[Maker]) -> None:
    found = [exhibit for make in makers if (exhibit := make(evidence()))]
    glossary = terms.Glossary()
    for exhibit in found:
        _heading(exhibit, glossary)
        if exhibit.chart:
            widgets.show_panels(exhibit.chart(exhibit.table), _name(exhibit))
        else:
            st.dataframe(exhibit.shown, hide_index=True, height="content")
        _below(exhibit)
    if not found:
        st.info(NOT_RUN)


def _name(exhibit: Exhibit) -> str:
    return re.sub(r"\W+", "-", exhibit.title.lower()).strip("-")


def _heading(exhibit: Exhibit, glossary: terms.Glossary, *labels: str) -> None:
    st.markdown(f"**{exhibit.title}**")
    if exhibit.key:
        st.caption(exhibit.key)
    glossary.explain(exhibit.title, exhibit.sentence, exhibit.shown.to_csv(), *labels)


def _below(exhibit: Exhibit) -> None:
    st.write(exhibit.sentence)
    if "Accuracy" in exhibit.table and exhibit.table["Accuracy"].isna().any():
        st.caption("Where our figure is missing, its run is not finished.")
    name = _name(exhibit)
    with st.expander("The figures"):
        if exhibit.chart:
            st.dataframe(exhibit.shown, hide_index=True)
        content = exhibit.table.round(4).to_csv(index=False).encode("utf-8-sig")
        st.download_button(
            "Download this CSV",
            content,
            f"{name}.csv",
            "text/csv",
            key=f"csv_{name}",
            on_click="ignore",
        )


def show_curve() -> None:
    """A point of the curve, or the list below it, chooses whose trees are drawn."""
    if not (exhibit := semantic_exhibits.curve(evidence())) or not exhibit.chart:
        st.info(NOT_RUN)
        return
    state, points = st.session_state, semantic_exhibits.sweep(evidence())
    names = [f"{encoder}, weight {weight:g}" for encoder, weight, _ in points]
    state.setdefault(
        remembered("run"),
        names[max(range(len(names)), key=lambda at: points[at][2].key.endswith("full"))],
    )

    def clicked() -> None:
        for point in state.curve.selection.points:
            if "customdata" in point:  # a published figure has none
                state.run = names[point["customdata"][0]]

    chart, trees = st.columns(2, gap="medium")
    with chart:
        _heading(exhibit, terms.Glossary(), "SST-2, Right-branching, Ceiling")
        row = exhibit.table.iloc[names.index(state.run)]
        figure = exhibit.chart(exhibit.table)[""].add_scatter(
            x=[row["Tree F1"]],
            y=[row["Accuracy"]],
            name="Shown",
            mode="markers",
            hoverinfo="skip",
            marker={"symbol": "circle-open", "size": 24, "color": "#a855f7", "line_width": 3},
        )
        widgets.plot(figure, "curve", on_select=clicked, selection_mode="points")
        st.caption("Click a point to see its trees. Bars are standard deviations over seeds.")
        _below(exhibit)
    with trees:
        run = points[names.index(widgets.kept_choice("Run", names, "run"))][2].runs[0]
        showcase = {tree.text: tree for tree in run.showcase}
        text = widgets.kept_choice("Sentence", [*showcase, "All of them"], "showcase")
        for at, tree in enumerate([showcase[text]] if text in showcase else run.showcase):
            markup = html.words_html(tree.root) + html.tree_html(tree.root, full=True)
            widgets.show_html(markup, f"showcase_{at}")
        accuracy, f1 = run.test["accuracy"], run.test["tree_f1"]
        st.caption(f"Seed {run.seed}: accuracy {accuracy:.1f}, tree F1 {f1:.1f}.")
