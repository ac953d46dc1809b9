"""Ends this process when the rules hang, after writing where they are, or when nobody needs it."""

from __future__ import annotations

import faulthandler
import os
import signal
import sys
import threading
import time
from typing import IO, Any


class Watchdog:
    """It is all C code, so it also works while the rules are stuck in a call of C code."""

    def __init__(self, report: IO[Any]) -> None:
        self.report = report
        if sys.platform != "win32":
            # After the report, the signal's default action ends the process.
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
            faulthandler.register(signal.SIGALRM, report, all_threads=False, chain=True)

    def start(self, seconds: float) -> None:
        """Allows `seconds` from now."""
        if sys.platform == "win32":
            # This starts a thread each time, so it is used only where there are no signals.
            faulthandler.dump_traceback_later(seconds, file=self.report, exit=True)
        else:
            signal.setitimer(signal.ITIMER_REAL, seconds)

    def stop(self) -> None:
        """Allows any time."""
        if sys.platform == "win32":
            faulthandler.cancel_dump_traceback_later()
        else:
            signal.setitimer(signal.ITIMER_REAL, 0)


def end_with_parent() -> None:
    """Ends this process soon after the one that started it, even while the rules are busy."""
    if sys.platform == "win32":
        # There an orphan keeps its parent's id. The end of its input or the watchdog ends it.
        return
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
