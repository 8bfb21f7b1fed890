"""The commands, and how their failures become one line and an exit status."""

import errno
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any

import typer

import semtree
from semtree.cli import app, data, evaluate, explain, models, predict, report, study, train
from semtree.cli.messages import warn
from semtree.util.errors import SemtreeError
from semtree.util.warning import SemtreeWarning

_COMMANDS = (
    app.app,
    explain.explain,
    predict.predict,
    report.report,
    models.models,
    train.train,
    evaluate.evaluate,
    study.study,
    data.data,
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

# Plain help, since importing Rich would double the time that --help takes.
program = typer.Typer(
    rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)
for command in _COMMANDS:
    program.command(cls=explain.TextCommand if command is explain.explain else None)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"semtree {semtree.__version__}")
        raise typer.Exit


@program.callback(invoke_without_command=True, subcommand_metavar="COMMAND [ARGS]...")
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """See why a text is positive or negative."""
    if not context.invoked_subcommand:
        context.fail("name a COMMAND")


def run(arguments: Sequence[str] | None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    try:
        status = _invoke(arguments)
        sys.stdout.flush()
    except typer.TyperException as error:
        return _failed(_usage_message(error))
    except SemtreeError as error:
        return _failed(str(error))
    except BrokenPipeError:  # the reader, such as head, has seen enough
        _discard_output()
        return 0
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        _discard_output()
        return _failed(f"cannot write {error.filename or 'the output'}: {error.strerror}")
    return status


def _invoke(arguments: Sequence[str] | None) -> int:
    show_other_warning = warnings.showwarning

    def show_warning(message: Warning | str, category: type[Warning], *more: Any) -> None:
        if issubclass(category, SemtreeWarning):
            warn(str(message))
        else:
            show_other_warning(message, category, *more)

    warnings.showwarning = show_warning  # type: ignore[assignment]
    try:
        # On Windows, Typer would take the * or ? of a text as a pattern of file names.
        status = typer.main.get_command(program).main(
            arguments, "semtree", standalone_mode=False, windows_expand_args=False
        )
    except SystemExit as ending:  # Typer's answer to a closed pipe
        if isinstance(ending.__context__, BrokenPipeError):
            raise ending.__context__ from None
        raise
    finally:
        warnings.showwarning = show_other_warning
    return status or 0


def _usage_message(error: Any) -> str:
    message, context = error.format_message().rstrip("."), getattr(error, "ctx", None)
    command = context.command_path if context else "semtree"
    return f"{message[:1].lower()}{message[1:]} (see {command} --help)"


def _failed(message: str) -> int:
    print("semtree:", *message.splitlines(), file=sys.stderr)
    return 2


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail once more."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
