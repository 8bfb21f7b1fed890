"""A text of several sentences on the Explain page: its marks, and the sentence that is open."""

from semtree import Explanation
from semtree.core.parse import Span
from semtree.render.marked_text import marked_text_html
from semtree.web import widgets
from semtree.web.explain.workbench import SENTENCE, Workbench


def open_sentence(bench: Workbench, explanation: Explanation, unedited: Explanation) -> int:
    """Return the position of the open sentence: at first, the one that decided."""

    def go_to_node(span: Span) -> None:
        bench.select(None if span in {(s.start, s.end) for s in explanation.sentences} else span)
        bench.request_focus()

    leading = unedited.leading_sentence
    return widgets.choose_sentence(
        explanation, (leading.start, leading.end), SENTENCE, marked_text_html, go_to_node
    )
