"""Spellings of arguments that semtree accepts, and that Typer alone would not."""

import re
from collections.abc import Mapping
from typing import Any

from typer.core import TyperCommand

_TAKES_SEVERAL = ("--only",)
_NEWER = ("--opinions",)  # an abbreviation that stood for an older option still does
_TEXT = re.compile(r"\s|^-\d*\.?\d+$")  # no option has a space in it, or is a number


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        takes_value = {
            name: not getattr(parameter, "is_flag", False)
            for parameter in self.get_params(ctx)
            for name in (*parameter.opts, *parameter.secondary_opts)
            if name.startswith("-")
        }
        return super().parse_args(ctx, spelled_out(args, takes_value))


def spelled_out(arguments: list[str], takes_value: Mapping[str, bool]) -> list[str]:
    """Rewrite a command's arguments as options, then `--`, then the rest.

    A long option may be cut short while it stays distinct, `--only` takes several values, and a
    text such as "-5 stars" needs no `--` before it.
    """
    options: list[str] = []
    plain: list[str] = []
    dashed_texts: list[str] = []
    waiting, last_option = list(arguments), ""
    while waiting:
        argument = waiting.pop(0)
        start, equals, value = argument.partition("=")
        if argument == "--":
            plain += waiting
            break
        if argument == "-" or not argument.startswith("-"):
            if last_option in _TAKES_SEVERAL:
                options += [last_option, argument]
            else:
                plain.append(argument)
        elif last_option := _option_named(start, takes_value):
            if not takes_value[last_option]:
                options.append(last_option + equals + value)
            elif equals or waiting:
                options += [last_option, value if equals else waiting.pop(0)]
            else:
                return [*options, last_option]  # Typer says that its value is missing
        else:
            (dashed_texts if _TEXT.search(argument) else options).append(argument)
    if plain:  # so this is an option with its value attached, as in -o'my tree.svg'
        return [*options, *dashed_texts, "--", *plain]
    return [*options, "--", *dashed_texts] if dashed_texts else options


def _option_named(start: str, names: Mapping[str, bool]) -> str:
    if start in names:
        return start
    completions = [name for name in names if start.startswith("--") and name.startswith(start)]
    completions = [name for name in completions if name not in _NEWER] or completions
    return completions[0] if len(completions) == 1 else ""
