"""The pieces that several pages share."""

from semtree.web.widgets.analysing import analyse, load_parser
from semtree.web.widgets.charts import plot, show_chart, show_panels
from semtree.web.widgets.choices import kept, kept_choice, kept_expander, lazy_tabs
from semtree.web.widgets.errors import as_sentence, user_errors
from semtree.web.widgets.markup import show_html
from semtree.web.widgets.model_choice import choose_model, load_model, model_folder
from semtree.web.widgets.page import heading_with_model, set_up_page
from semtree.web.widgets.sentences import choose_sentence, chosen_sentence, open_sentence

__all__ = [
    "analyse",
    "as_sentence",
    "choose_model",
    "choose_sentence",
    "chosen_sentence",
    "heading_with_model",
    "kept",
    "kept_choice",
    "kept_expander",
    "lazy_tabs",
    "load_model",
    "load_parser",
    "model_folder",
    "open_sentence",
    "plot",
    "set_up_page",
    "show_chart",
    "show_html",
    "show_panels",
    "user_errors",
]
