"""Addresses from 0.1.0 open the same page, with the same text, what-ifs and verdict."""

from pathlib import Path
from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

from semtree import SemtreeError
from semtree.web.links import Link
from tests.released.frozen import expected

APP = Path(__file__).resolve().parents[2] / "app.py"
LINKS = expected("links")


def opened(query=""):
    app = AppTest.from_file(str(APP), default_timeout=180)
    app.query_params.update(parse_qs(query))
    return app.run()


def problems(app):
    return [found.value for found in (*app.exception, *app.error, *app.warning)]


@pytest.mark.parametrize("name", LINKS)
def test_a_link_is_read_and_written_as_it_was(name):
    frozen = LINKS[name]
    link = Link.from_query(frozen["query"], "another")
    assert (link.text, link.model) == (frozen["text"], frozen["model"])
    assert [edit.to_dict() for edit in link.edits] == frozen["edits"]
    assert dict(link.entries) == frozen["entries"]
    assert parse_qs(link.to_query()) == parse_qs(frozen["query"])


def test_a_link_needs_only_its_text():
    link = Link.from_query("text=Not+bad", "bilstm")
    assert (link.text, link.model, link.edits) == ("Not bad", "bilstm", ())
    assert Link.from_query("model=bert", "bilstm") is None


@pytest.mark.parametrize("query", ["v=999&text=Good", "v=1&text=Good&edit=sparkle"])
def test_a_bad_link_is_a_message(query):
    with pytest.raises(SemtreeError, match="link"):
        Link.from_query(query, "bilstm")
    app = opened(query)
    assert (len(app.error), len(app.exception)) == (1, 0)


@pytest.mark.parametrize("name", LINKS)
def test_a_link_opens_in_the_app(name):
    frozen = LINKS[name]
    app = opened(frozen["query"])
    assert problems(app) == []
    assert frozen["text"] in [area.value for area in app.text_area]
    assert frozen["model"] in [box.value for box in app.selectbox]
    address = {k: [v] if isinstance(v, str) else v for k, v in app.query_params.items()}
    assert address == parse_qs(frozen["query"])
    if verdict := frozen.get("verdict"):
        shown = "".join(element.proto.json for element in app.get("bidi_component"))
        shares = [f">{share:.0%}<" for share in verdict["probabilities"].values() if share]
        assert [share for share in shares if share not in shown] == []


@pytest.mark.parametrize(
    "route", ["", "reviews", "lexicon", "compare", "syntax", "grammar", "study", "models"]
)
def test_a_route_leads_to_a_page(route):
    app = opened()
    # AppTest has no public way to go to a route, only to a file, which is free to move.
    pages = {page["url_pathname"]: key for key, page in app._registered_pages.items()}
    app._page_hash = pages[route]
    app.run()
    assert (len(app.exception), len(app.error)) == (0, 0)
    assert app._finished_page_script_hash == pages[route]
    assert len(app.main.children) > 1  # the first holds the browser's lexicon
