"""The manual's pages, and how a reader follows a tutorial."""

import re
import shlex
import shutil
from pathlib import Path

from semtree.cli import main
from semtree.util import paths

PAGES = [*sorted(paths.ROOT.glob("*.md")), *sorted(paths.ROOT.glob("docs/*.md"))]
TUTORIALS = [page for page in PAGES if page.name.startswith("tutorial-")]


def blocks(page):
    """Return each block of code, as its language, its title if it has one, and its content."""
    pattern = r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(pattern, page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def follow(page):
    """Save the page's files, and run its commands and its Python, in the working directory."""
    for download in re.findall(r"\]\((\.\./[^)]+\.csv)\)", page.read_text("utf-8")):
        shutil.copy(page.parent / download, ".")
    session = {}
    for language, title, content in blocks(page):
        if title:
            Path(title).write_text(content, "utf-8")
        elif language == "python":
            exec(content, session)
        elif language == "sh":
            for program, *arguments in map(shlex.split, content.splitlines()):
                assert (program, main(arguments)) == ("semtree", 0)
