"""`semtree explain`"""

import atexit
import gc
import re
import sys
from contextlib import nullcontext
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

import semtree
from semtree import render
from semtree.cli import options
from semtree.cli.files import read_lexicon
from semtree.cli.messages import warn
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, opened_output
from semtree.util.garbage import collection_paused
from semtree.util.limits import MAX_CHARACTERS, checked_text
from semtree.util.overwriting import check_output

_SHORT = 600  # characters, whose charts take less time than loading the compiled kernels
_DASHED_TEXT = re.compile(r"-(?![o-])(\S*\s|\.?\d)")


class TextCommand(TyperCommand):
    """A command that takes "-5 stars" or "- too dull" as its text, and not as options."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        texts = [argument for argument in args if _DASHED_TEXT.match(argument)]
        if texts and "--" not in args:
            args = [*(argument for argument in args if argument not in texts), "--", *texts]
        return super().parse_args(ctx, args)


def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="The text, or - to read standard input.")],
    output: options.OutputFile = None,
    format: Annotated[
        str | None,
        options.choice("--format", render.FORMATS, "Default: by the output's suffix, or text."),
    ] = None,
    full: Annotated[bool, Option("--full", help="Draw every node, folding none.")] = False,
    lexicon: options.LexiconFile = None,
    model: options.Model = options.DEFAULT_MODEL,
    device: options.Device = "auto",
    base: options.Base = None,
    no_int8: options.NoInt8 = False,
) -> None:
    """Explain one text."""
    check_output(output, lexicon, "-" if text == "-" else None)
    format = options.output_format(output, format, render.FORMATS, "text")
    if format == "png" and not output and sys.stdout.isatty():
        raise SemtreeError("a PNG cannot be shown in a terminal; add -o FILE")
    entries = read_lexicon(lexicon)
    text = checked_text(_standard_input() if text == "-" else text)
    atexit.register(gc.freeze)  # spares the exit a search of all that was imported for garbage
    with collection_paused():
        from semtree.chart import without_compiling

        loaded = semtree.load(model, device, base=base, int8=not no_int8)
        # The two back ends round differently, which only JSON has the digits to show.
        is_light = len(text) <= _SHORT and format != "json"
        with without_compiling() if is_light else nullcontext():
            explanation = loaded.explain(text, entries)
    content = render.export(explanation, format, full=full)
    for warning in explanation.warnings:
        warn(warning)
    with opened_output(output) as stream:
        stream.write(content)


def _standard_input() -> str:
    content = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 4)
    if len(content) > 4 * MAX_CHARACTERS + 3:
        raise SemtreeError(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    return decode_text(content, "standard input")
