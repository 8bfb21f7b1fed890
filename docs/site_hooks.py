"""MkDocs hooks that fill the reference pages, and bring in files from outside `docs/`.

Links are written as they work in the repository, and are rewritten for the site.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import griffe
import typer
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

import semtree
from semtree import render
from semtree.cli.program import program

ROOT = Path(__file__).resolve().parents[1]
_LINK = re.compile(r"(?<=\]\()(?!\w+:)[^)#\s]+")
# A public name stands under the first heading that has a prefix of its module.
_HEADINGS = {
    "Models": ("models",),
    "Reports": ("reviews",),
    "Lexicons and what-ifs": ("lexicon", "core.whatif"),
    "Teaching": ("training", "core.correction"),
    "Grammars and parses": ("core.grammar", "core.parse", "core.comparison"),
    "Results": ("core", "ecosystem"),
    "Drawings and formats": ("render",),
    "Errors and the rest": ("",),
}


class FieldComments(griffe.Extension):
    """Take the comment after a class's field as its docstring."""

    def on_attribute_instance(self, *, attr: griffe.Attribute, **_: object) -> None:
        comment = attr.lines[-1].partition("  # ")[2] if attr.lines else ""
        if comment and not attr.docstring:
            attr.docstring = griffe.Docstring(f"{comment[0].upper()}{comment[1:]}.", parent=attr)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the pages that lie outside `docs/`, and each file there to which a page links."""
    outside = [*ROOT.glob("*.md"), *ROOT.glob("trained_models/*/README.md")]
    for page in [*outside, *ROOT.glob("docs/*.md")]:
        outside += [(page.parent / to).resolve() for to in _LINK.findall(page.read_text("utf-8"))]
    for path in dict.fromkeys(outside):
        if path.is_file() and not files.get_file_from_path(_site_path(path)):
            files.append(File.generated(config, _site_path(path), abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    source = Path(page.file.abs_src_path or "")

    def relinked(link: re.Match[str]) -> str:
        target = _site_path(Path(os.path.normpath(source.parent / link[0])))
        return Path(os.path.relpath(target, Path(page.file.src_uri).parent)).as_posix()

    for marker, lines in {"<!-- commands -->": _commands, "<!-- library -->": _library}.items():
        if marker in markdown:
            markdown = markdown.replace(marker, "\n".join(lines()))
    return _LINK.sub(relinked, markdown)


def _site_path(path: Path) -> str:
    return Path(os.path.relpath(path, ROOT)).as_posix().removeprefix("docs/")


def _commands() -> Iterator[str]:
    """Each command's docstring and options, as `--help` has them."""
    for name, command in typer.main.get_group(program).commands.items():
        context = typer.Context(command, info_name=f"semtree {name}")
        usage = re.sub("[{}]", "", " ".join(command.collect_usage_pieces(context)))
        yield f"\n## {name}\n\n{command.help}\n\n```text\nsemtree {name} {usage}\n```\n"
        if records := [r for option in command.params if (r := option.get_help_record(context))]:
            yield "| Argument or option | Meaning |\n|---|---|"
        for option, meaning in records:
            in_brackets = meaning.replace("[", "(").replace("]", ")")
            yield f"| `{re.sub(' <.*>$', '', option)}` | {in_brackets} |"


def _library() -> Iterator[str]:
    """A directive for mkdocstrings for each public class and function."""
    entries: dict[str, list[str]] = {heading: [] for heading in _HEADINGS}
    for package in (semtree, render):
        for name in sorted(package.__all__, key=lambda name: (name[0].isupper(), name)):
            if callable(value := getattr(package, name)):
                module = value.__module__.removeprefix("semtree.")
                heading = next(h for h, starts in _HEADINGS.items() if module.startswith(starts))
                title = f"{package.__name__}.{name}"
                options = f"    options: {{heading: {title}, toc_label: {name}}}"
                entries[heading].append(f"::: {value.__module__}.{name}\n{options}\n")
    for heading, directives in entries.items():
        yield from (f"\n## {heading}\n", *directives)
