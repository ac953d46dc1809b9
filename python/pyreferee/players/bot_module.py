"""Imports a student's code into a process that already has the rules."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from ..errors import OUR_PATH
from ..loading.importing import free_name, run_file
from ..loading.sources import content
from ..rules import Rules


def import_file(path: str, rules: Rules) -> ModuleType:
    """Imports a file, with the `sys.path` and `sys.argv` that `python3 FILE` would have."""
    sys.argv = [path]
    path = os.path.abspath(path)
    _put_first(os.path.dirname(path), rules, entry=path)
    return run_file(path, free_name(path))


def import_module(name: str, rules: Rules) -> ModuleType:
    """Imports a module, with the `sys.path` and `sys.argv` that `python3 -m NAME` would have."""
    _put_first(os.getcwd(), rules)
    spec = importlib.util.find_spec(name)
    if spec is not None and spec.submodule_search_locations is not None:
        spec = importlib.util.find_spec(name + ".__main__") or spec
    sys.argv = [spec.origin or name if spec else name]
    return importlib.import_module(spec.name if spec else name)


def _put_first(folder: str, rules: Rules, entry: str | None = None) -> None:
    """Lets the student's modules come before those of the rules."""
    sys.dont_write_bytecode = True
    # PYTHONPATH may name more of the student's folders.
    others = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    folders = [folder, *map(os.path.abspath, others)]
    clashes = set()
    for index, (file, path) in enumerate(rules.files.items()):
        name = file.split("/")[0].removesuffix(".py")
        spec = PathFinder.find_spec(name, folders) if file.endswith(".py") else None
        if spec is None or (spec.origin and spec.origin in (entry, *rules.files.values())):
            continue
        if spec.origin is None and not _holds_python(spec):
            continue
        if not _is_a_copy(spec, path, rules.name if index == 0 else None):
            clashes.add(name)
    if clashes:
        _SeparateImports(clashes, rules)
    sys.path[:] = dict.fromkeys([*folders, *sys.path])


def _is_a_copy(spec: ModuleSpec, path: str, game_class: str | None) -> bool:
    """Whether the student's module stands for the rules' file at `path`, and should give way.

    A copy of the rules file itself may be out of date, so it is known by the game's class.
    """
    if spec.origin is None or spec.submodule_search_locations is not None:
        return False
    text = content(spec.origin)
    if game_class and re.search(rf"(?m)^(class|from|game)\b.*\b{game_class}\b".encode(), text):
        return True
    return text == content(path)


def _holds_python(folder: ModuleSpec) -> bool:
    places = folder.submodule_search_locations or []
    return any(file.endswith(".py") for place in places for file in os.listdir(place))


class _SeparateImports:
    """Frees some module names for the student, while the rules go on getting their own modules.

    Python has one table of modules, `sys.modules`. So the rules' modules are kept outside it, and
    swapped in for the length of any `import` statement in the rules, as in one of their functions.
    """

    def __init__(self, names: set[str], rules: Rules) -> None:
        self.names = names
        self.files = set(rules.files.values())
        self.path, sys.path = sys.path, list(OUR_PATH)
        self.modules = self._swap({})
        self.is_swapped_in = False
        self._rename_for_pickle()
        self.real_import = builtins.__import__
        setattr(builtins, "__import__", self._import)  # noqa: B010

    def _swap(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Puts `modules` in the table, and returns those that had the names before."""
        taken = [name for name in sys.modules if name.partition(".")[0] in self.names]
        previous = {name: sys.modules.pop(name) for name in taken}
        sys.modules.update(modules)
        return previous

    def _rename_for_pickle(self) -> None:
        """Pickle finds a state's class by its module's name, so that needs one of its own."""
        for name, module in self.modules.items():
            sys.modules["rules_" + name] = module
            for value in vars(module).values():
                if isinstance(value, type) and value.__module__ == name:
                    value.__module__ = "rules_" + name

    def _import(self, name: str, globals: Any = None, *more: Any, **options: Any) -> ModuleType:
        if self.is_swapped_in or not globals or globals.get("__file__") not in self.files:
            return self.real_import(name, globals, *more, **options)
        student_modules, student_path = self._swap(self.modules), sys.path
        sys.path, self.is_swapped_in = self.path, True
        try:
            return self.real_import(name, globals, *more, **options)
        finally:
            sys.path, self.is_swapped_in = student_path, False
            self.modules = self._swap(student_modules)
            self._rename_for_pickle()
