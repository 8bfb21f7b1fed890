"""The tabs below the tree on the Explain page."""

from collections.abc import Callable
from functools import lru_cache, partial

import streamlit as st

import semtree
from semtree import render
from semtree.core.results.verdicts import Verdict
from semtree.core.results.whatif import Edit
from semtree.render import charts, html
from semtree.render.boxes import changes, leaf_note
from semtree.render.reasoning import strength_lines
from semtree.util.quoting import in_markdown
from semtree.web import widgets
from semtree.web.explain.workbench import Workbench
from semtree.web.links import Link
from semtree.web.widgets import terms

COLUMNS = (3, 1)  # the widths of a tree and of the notes beside it


def opposite(bench: Workbench, analysis: "semtree.Analysis", at: int, *, full: bool) -> None:
    explanation = analysis.explanation
    sentence, is_alone = explanation.sentences[at], len(explanation.sentences) == 1
    label, share = sentence.opposite, sentence.probabilities[sentence.opposite]
    st.markdown("**What would flip it**")
    if not is_alone:
        _offer_flip(bench, explanation, "The whole text", explanation, _flip(analysis, None))
    _offer_flip(bench, explanation, "This sentence", sentence, _flip(analysis, at))
    if not (tree := analysis.best_tree(label, at)):
        st.write(f"No tree makes this sentence {label}, so its probability is 0.")
        return
    drawing, notes = st.columns(COLUMNS, gap="medium")
    with drawing:
        st.write(
            f"This sentence's best case for **{label}** ({html.percent(share)}). "
            "Marked boxes differ from the tree above."
        )
        marks = changes(tree, sentence.tree, full=full)
        widgets.show_html(html.tree_html(tree, full=full, marks=marks), "opposite")
    with notes:
        widgets.show_html(f"<h3>It would reason</h3>{html.reasoning_html(tree)}", "its_case")


@lru_cache(maxsize=32)
def _flip(analysis: "semtree.Analysis", at: int | None) -> tuple[Edit, ...]:
    """Return the edits that flip the sentence at this position, or else the whole text."""
    if at is None:
        return analysis.text_flip() or ()
    return (edit,) if (edit := analysis.smallest_flip(sentence=at)) else ()


def _offer_flip(
    bench: Workbench,
    explanation: semtree.Explanation,
    subject: str,
    verdict: Verdict,
    edits: tuple[Edit, ...],
) -> None:
    if not edits:
        st.write(f"{subject} does not turn {verdict.opposite} by any small change.")
        return
    change = " and ".join(edit.describe(bench.text, explanation.grammar) for edit in edits)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"{subject} turns {verdict.opposite} if {in_markdown(change)}.", width="content"
        )
        # The key names the edits, so a late second click cannot apply the flip that comes next.
        st.button("Try it", f"flip_{subject}_{edits}", on_click=bench.add, args=edits)


def effects(analysis: "semtree.Analysis", at: int) -> None:
    sentence = analysis.explanation.sentences[at]
    st.write(f"How much less likely **{sentence.label}** would be if each word were neutral.")
    widgets.show_chart(charts.effects(analysis.word_effects(at), sentence), "effects")
    st.caption(
        "Each bar is an exact what-if of its own, so the bars do not add up. Pins still hold."
    )


def account(analysis: "semtree.Analysis", at: int) -> None:
    whole = (
        len(analysis.explanation.sentences) > 1
        and st.radio(
            "Account for",
            ("This sentence", "The whole text"),
            horizontal=True,
            **widgets.kept("accounted"),
        )
        == "The whole text"
    )
    if not (found := analysis.account(None if whole else at)):
        st.write("No other verdict has a tree, so there is nothing to weigh this one against.")
        return
    st.write(
        f"What makes it **{found.label}** rather than **{found.against}**, the runner-up. "
        "The bars are exact, and add up to the log-odds."
    )
    terms.Glossary().explain("log-odds, entropy")
    widgets.show_chart(charts.waterfall(found), "account", 480)
    opinions = (analysis.explanation if whole else analysis.explanation.sentences[at]).opinions
    if lines := strength_lines(opinions):
        st.markdown("  \n".join(["**How strong it is**", *map(in_markdown, lines)]))
    if not whole:
        st.caption(
            f"† These scores read the whole sentence, so they can bypass the rules. They are "
            f"**{found.bypass_share:.0%}** of the evidence by size. A word that plays the same "
            "role under both verdicts counts for little here, however strong it is."
        )


def top_trees(analysis: "semtree.Analysis", at: int) -> None:
    listing, drawing = st.columns([2, 5], gap="medium")
    count = listing.slider("How many trees", 2, 20, 5, **widgets.kept("how_many"))
    ranked, shown = analysis.top_trees(count, at), analysis.explanation.sentences[at].tree
    rank = listing.radio(
        "Tree",
        range(len(ranked)),
        index=min(1, len(ranked) - 1),
        format_func=lambda n: (
            f"No\\. {n + 1}: {ranked[n].tree.polarity}, {html.percent(ranked[n].probability, 1)}"
        ),
        captions=[_difference(tree, shown) for tree, _ in ranked],
    )
    listing.caption(f"Together: {html.percent(sum(p for _, p in ranked), 1)} of all trees.")
    with drawing:
        tree = ranked[rank].tree
        marks = changes(tree, shown, full=True)
        widgets.show_html(html.tree_html(tree, full=True, marks=marks), "ranked")


def _difference(tree: semtree.Node, shown: semtree.Node) -> str:
    different = tree.differences(shown)
    words = [f"“{n.text}”: {leaf_note(n) or 'neutral'}" for n in different if n.role]
    if not different:
        return "The tree above"
    return in_markdown(", ".join(words[:3])) or "The same words, grouped otherwise"


def span_chart(analysis: "semtree.Analysis", at: int) -> None:
    grammar = analysis.explanation.grammar
    plain = ", ".join(f"{x} {name}" for name, x in reversed(grammar.plain.items()))
    st.write(
        "How likely each stretch of words is to be a node, over all trees with this verdict. The "
        f"symbol is its likeliest label: {in_markdown(plain)}, and others as on the Grammar page."
    )
    marginals = analysis.span_marginals(at, grammar.symbols)
    widgets.show_chart(
        charts.heat_map(marginals, grammar), "spans", 200 + 22 * len(marginals.words)
    )


def share(
    shown: semtree.Explanation, before: semtree.Explanation, link: Link, at: int, *, full: bool
) -> None:
    files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        "SVG": ("svg", partial(render.to_svg, shown, full=full, sentence=at, before=before)),
        "PNG": ("png", partial(render.to_png, shown, full=full, sentence=at, before=before)),
        "JSON": ("json", partial(render.export, shown, "json")),
        "Brackets": ("txt", partial(render.export, shown, "ptb")),
        "HTML page": ("html", partial(render.to_html, shown, full=full, before=before)),
    }
    st.write("Download the tree shown as a picture, or the whole explanation:")
    with st.container(horizontal=True):
        for name, (suffix, content) in files.items():
            st.download_button(name, content, f"semtree.{suffix}", on_click="ignore")
    if query := link.to_query():
        st.write("This link, like the address, restores what you see, with the entries that apply:")
        st.code(f"{st.context.url or ''}?{query}", language=None, wrap_lines=True)
    else:
        st.write("This text is too long for a link.")
