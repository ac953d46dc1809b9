"""Runs somebody's file as a module."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import random
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from ..errors import OUR_PATH
from .sources import is_local

# Every process seeds with this before it loads, so a random initial state is the same in each.
SEED = 0


def free_name(path: str) -> str:
    """A module name for the file: its own, unless a library or another module has that one."""
    name = os.path.splitext(os.path.basename(path))[0].replace(".", "_")
    library = PathFinder.find_spec(name, OUR_PATH)
    if library and library.origin not in (None, path) and not is_local(str(library.origin)):
        sys.meta_path.insert(0, _LibraryFinder(library))
    elif name not in sys.modules and name not in sys.builtin_module_names:
        return name
    while (name := name + "_") in sys.modules:
        pass
    return name


class _LibraryFinder:
    """Lets a file called `queue.py` or `chess.py` import the library of the same name."""

    def __init__(self, library: ModuleSpec) -> None:
        self.library = library

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return self.library if name == self.library.name else None


def run_file(path: str, name: str) -> ModuleType:
    """Imports the file at `path` as the module `name`."""
    sys.dont_write_bytecode = True
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, path))
    assert spec is not None
    # Dataclasses and pickle look a class's module up in `sys.modules`.
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    return module


@contextlib.contextmanager
def beside(path: str) -> Iterator[None]:
    """Makes things look as if the rules file at `path` were run from its own folder."""
    folder = os.path.dirname(path)
    sys.path.insert(0, folder)
    sys.argv = [path]
    seed_generators(SEED)
    seeder = _NumpySeeder()
    sys.meta_path.insert(0, seeder)
    previous = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        # The rules may have added a relative folder, and import from it later.
        sys.path[:] = [os.path.abspath(entry) for entry in sys.path]
        sys.meta_path.remove(seeder)
        os.chdir(previous)


def seed_generators(seed: int | str) -> None:
    """Seeds `random`, and numpy's generator if it has been imported."""
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(random.Random(seed).getrandbits(32))


class _NumpySeeder:
    """Seeds numpy as it is imported. To import it ourselves would slow every other game's start."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is not None:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run(module)
                module.seed(random.Random(SEED).getrandbits(32))

            loader.exec_module = run_and_seed
        return spec
