"""On SIGINT, SIGTERM or SIGHUP, terminates the child processes and raises KeyboardInterrupt."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

EXIT_STATUS = 130
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_GRACE_SECONDS = 3

# A repeated signal within this time belongs to the same interrupt.
_REPEAT_SECONDS = 10

_deferring = False
_pending = False
_interrupt_time = -math.inf


def _handle_signal(*_: object) -> None:
    global _pending, _interrupt_time
    if time.monotonic() < _interrupt_time + _REPEAT_SECONDS or isinstance(sys.exception(), KeyboardInterrupt):
        return  # A second signal must not abort clean-up, or re-enter this handler.
    if _deferring:
        _pending = True
        return
    _interrupt_time = time.monotonic()
    try:
        terminate_children()
    finally:  # It fails if the signal arrived during the import of a module that psutil needs.
        raise KeyboardInterrupt


def _handle_unraisable(details: "sys.UnraisableHookArgs") -> None:
    """Repeats an interrupt that Python discarded because it was raised in a finalizer or a callback."""
    global _interrupt_time
    if details.exc_type is KeyboardInterrupt:
        _interrupt_time = -math.inf
        threading.Timer(0.01, os.kill, [os.getpid(), signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(details)


def terminate_children() -> None:
    """Sends SIGTERM to all descendant processes, then SIGKILL after _GRACE_SECONDS."""
    import psutil

    def is_alive(process: psutil.Process) -> bool:
        with suppress(psutil.Error):  # An orphan stays a zombie until init reaps it.
            return bool(process.status() != psutil.STATUS_ZOMBIE)
        return False

    children = psutil.Process().children(recursive=True)
    for send_signal in (psutil.Process.terminate, psutil.Process.kill):
        for child in children:
            with suppress(psutil.Error):
                send_signal(child)
        deadline = time.monotonic() + _GRACE_SECONDS
        while (children := list(filter(is_alive, children))) and time.monotonic() < deadline:
            time.sleep(0.01)


@contextmanager
def handle_interrupts(is_process_ending: bool = False) -> Iterator[None]:
    """Installs the handlers. With `is_process_ending`, the signals are ignored after the block."""
    global _interrupt_time
    _interrupt_time = -math.inf
    # SIGHUP stays ignored under `nohup`.
    handled_signals = [
        number for number in _SIGNALS if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN)
    ]
    previous_handlers = {number: signal.signal(number, _handle_signal) for number in handled_signals}
    previous_hook, sys.unraisablehook = sys.unraisablehook, _handle_unraisable
    try:
        yield
    except Exception:
        if _interrupt_time > -math.inf:  # A library may wrap KeyboardInterrupt in another exception.
            raise KeyboardInterrupt from None
        raise
    finally:
        sys.unraisablehook = previous_hook
        for number, handler in previous_handlers.items():
            signal.signal(number, signal.SIG_IGN if is_process_ending else handler)


@contextmanager
def defer_interrupts() -> Iterator[None]:
    """Postpones an interrupt until the block ends, for work that must complete."""
    global _deferring, _pending
    _deferring = True
    try:
        yield
    finally:
        _deferring = False
    if _pending:
        _pending = False
        _handle_signal()
