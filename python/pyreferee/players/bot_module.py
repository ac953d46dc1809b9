"""Imports a student's code into a process that already has the rules."""

from __future__ import annotations

import builtins
import importlib
import importlib.util
import os
import sys
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any

from ..errors import OUR_PATH
from ..loading.importing import free_name, run_file
from ..loading.sources import content, is_local
from ..rules import Rules


def import_file(path: str, rules: Rules) -> ModuleType:
    """Imports a file, with the `sys.path` and `sys.argv` that `python3 FILE` would have."""
    sys.argv = [path]
    path = os.path.abspath(path)
    _put_first(os.path.dirname(path), rules)
    return run_file(path, free_name(path))


def import_module(name: str, rules: Rules) -> ModuleType:
    """Imports a module, with the `sys.path` and `sys.argv` that `python3 -m NAME` would have."""
    _put_first(os.getcwd(), rules)
    spec = importlib.util.find_spec(name)
    if spec is not None and spec.submodule_search_locations is not None:
        spec = importlib.util.find_spec(name + ".__main__") or spec
    sys.argv = [spec.origin or name if spec else name]
    return importlib.import_module(spec.name if spec else name)


def _put_first(folder: str, rules: Rules) -> None:
    """Lets the student's modules come before those of the rules, but for the rules file itself."""
    sys.dont_write_bytecode = True
    # PYTHONPATH may name more of the student's folders.
    folders = [folder, *(entry for entry in OUR_PATH if is_local(os.path.join(entry, "")))]
    names = {name.split("/")[0].removesuffix(".py") for name in _imported_files(rules)}
    clashes = {name for name in names if _has_another(folders, name, rules)}
    if clashes:
        _SeparateImports(clashes, rules)
    sys.path[:] = dict.fromkeys([*folders, *sys.path])


def _imported_files(rules: Rules) -> list[str]:
    return [name for name in list(rules.files)[1:] if name.endswith(".py")]


def _has_another(folders: list[str], name: str, rules: Rules) -> bool:
    """Whether the student has a module called `name` that is not simply the rules' own."""
    spec = PathFinder.find_spec(name, folders)
    if spec is None or spec.origin in rules.files.values():
        return False
    theirs = rules.files.get(name + ".py")
    return not (theirs and spec.origin and content(theirs) == content(spec.origin))


class _SeparateImports:
    """Frees some module names for the student, while the rules go on getting their own modules.

    Python has one table of modules, `sys.modules`. So the rules' modules are kept outside it, and
    swapped in for the length of any `import` statement in the rules, as in one of their functions.
    """

    def __init__(self, names: set[str], rules: Rules) -> None:
        self.names = names
        self.files = set(rules.files.values())
        self.path = list(sys.path)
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
