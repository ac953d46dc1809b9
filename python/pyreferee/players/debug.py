"""The `debug` command: puts one position to a function bot, under Python's debugger."""

from __future__ import annotations

import json
import pdb  # noqa: T100

from ..errors import Problem, short, their_traceback
from ..streams import print_any_text
from .client import reporting_errors, say
from .function_bot import FunctionBot, on_the_wire, why_illegal
from .tracker import Message, Tracker


class Debugger(pdb.Pdb):
    """`runcall` returns None after `quit`, so this notes whether the function really did."""

    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


def debug(
    source: str | None, file: str | None, module: str | None, position: str, use_debugger: bool
) -> bool:
    """Returns False if the function raised, or chose a move that is not legal."""
    print_any_text()
    with reporting_errors():
        welcome, turn = _read(position)
        bot = FunctionBot(Tracker(source, welcome), file, module)
        arguments, keywords = bot.arguments(turn)
    debugger = Debugger(skip=["pyreferee.*"]) if use_debugger else None
    try:
        if debugger is None:
            returned = bot.function(*arguments, **keywords)
        else:
            print("Type n for the next line, s to step in, p NAME to print, c to run, q to quit.")
            returned = debugger.runcall(bot.function, *arguments, **keywords)
    except (Exception, SystemExit) as error:
        say(their_traceback(error))
        if debugger is not None and error.__traceback__ is not None:
            print("This is where it raised. Type p NAME to print, u to go up a call, q to quit.")
            pdb.post_mortem(error.__traceback__)
        return False
    if debugger is not None and debugger.has_quit:
        return True
    if on_the_wire(returned) not in turn["legal"]:
        print(why_illegal(returned, bot.tracker.position(turn).options))
        return False
    print(f"choose_action returned {short(returned)}, which is legal")
    return True


def _read(path: str) -> tuple[Message, Message]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            welcome, turn = (json.loads(line) for line in file if line.strip())
        if (welcome["type"], turn["type"]) == ("welcome", "turn"):
            return welcome, turn
    except OSError as error:
        raise Problem(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        pass
    raise Problem(f"{path} must have two lines of JSON: a welcome, and then a turn")
