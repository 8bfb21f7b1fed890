"""Make Ctrl-C end a command without a traceback, whenever it comes."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_RETRY_SECONDS = 0.05


@contextmanager
def clean_interrupts() -> Iterator[None]:
    """Raise KeyboardInterrupt only where Python can unwind.

    Inside the import of an extension such as PyTorch, it becomes another error or aborts the
    process, and inside a callback it is printed and lost. There it is put off for a moment.
    """
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield
        return
    retries: list[threading.Timer] = []
    report_unraisable = sys.unraisablehook

    def retry() -> None:
        retries.append(timer := threading.Timer(_RETRY_SECONDS, _interrupt_main_thread))
        timer.start()

    def on_signal(_: int, frame: FrameType | None) -> None:
        if not _is_importing(frame):
            raise KeyboardInterrupt
        retry()

    def on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            retry()
        else:
            report_unraisable(unraisable)

    signal.signal(signal.SIGINT, on_signal)
    sys.unraisablehook = on_unraisable
    try:
        yield
    finally:
        for timer in retries:
            timer.cancel()
        sys.unraisablehook = report_unraisable
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if retries:
        raise KeyboardInterrupt


def _is_importing(frame: FrameType | None) -> bool:
    while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


def _interrupt_main_thread() -> None:
    if hasattr(signal, "pthread_kill"):  # a real signal also ends a wait for input
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()
