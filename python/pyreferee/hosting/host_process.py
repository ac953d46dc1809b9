"""A host in a child process, so that `check-game` outlives rules that hang or die."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from ..errors import OUR_FOLDER, Problem

COMMAND = [sys.executable, os.path.dirname(OUR_FOLDER[:-1]), "host"]
LINES_QUOTED = 12


class HostProcess:
    """Asks one host questions."""

    def __init__(self, process: subprocess.Popen[bytes], printed: IO[bytes]) -> None:
        self.process = process
        self.printed = printed

    def ask(self, operation: str, **fields: Any) -> dict[str, Any]:
        """The host's answer. Raises a Problem if that is an error, or if there is none."""
        requests, answers = self.process.stdin, self.process.stdout
        assert requests is not None and answers is not None
        with contextlib.suppress(OSError):  # If it has died, its missing answer will tell.
            requests.write(json.dumps({"op": operation, **fields}).encode() + b"\n")
            requests.flush()
        line = answers.readline()
        if not line:
            raise Problem(self._how_it_died())
        if not line.startswith(b"{"):
            raise Problem(
                "the rules hang: look for a loop that never ends, at the first of these lines\n"
                + "\n".join(_their_lines(line + answers.read()))
            )
        answer: dict[str, Any] = json.loads(line)
        if "error" in answer:
            raise Problem(answer["error"])
        return answer

    def _how_it_died(self) -> str:
        status = self.process.wait()
        cause = f"signal {-status}" if status < 0 else f"exit status {status}"
        self.printed.seek(max(0, self.printed.seek(0, os.SEEK_END) - 10_000))
        last_words = _their_lines(self.printed.read())[-LINES_QUOTED:]
        sentence = (
            f"the rules' process died, with {cause}: look for a call that exits, a crash in a "
            "library, or a use of too much memory"
        )
        return "\n".join([sentence, *last_words])


def _their_lines(report: bytes) -> list[str]:
    """The lines of `report`, less those that name a frame of ours."""
    ours = (f'  File "{OUR_FOLDER}', '  File "<frozen ')
    lines = report.decode(errors="replace").splitlines()
    starter = f'  File "{os.path.join(COMMAND[1], "__main__.py")}'
    return [
        line
        for line in lines
        if line.strip() and not line.startswith((*ours, starter)) and "runpy.py" not in line
    ]


@contextlib.contextmanager
def host_process(hash_seed: int) -> Iterator[HostProcess]:
    """Starts a host, and ends it afterwards. `hash_seed` decides the order of its sets of text."""
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as printed:
        process = subprocess.Popen(
            COMMAND, stdin=pipe, stdout=pipe, stderr=printed, env=environment
        )
        try:
            yield HostProcess(process, printed)
        finally:
            process.kill()
            with contextlib.suppress(OSError):
                process.communicate()
