"""The files that make up the rules, and their hash."""

from __future__ import annotations

import ast
import builtins
import codecs
import contextlib
import functools
import hashlib
import importlib.util
import io
import json
import os
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from typing import Any

from ..errors import OUR_FOLDER, STANDARD_LIBRARY, Problem

# On Windows, the compiled part of the standard library is in a folder of its own.
NOT_LOCAL = (STANDARD_LIBRARY, os.path.join(sys.base_exec_prefix, "DLLs", ""), OUR_FOLDER)
PACKAGE_FOLDERS = {"site-packages", "dist-packages", "lib-dynload"}


def hash_of(files: dict[str, str], params: dict[str, Any]) -> str:
    """The hash of the rules. The name of the first file, the rules file, is no part of it."""
    (_, main), *others = files.items()
    parts = {name: _file_digest(path) for name, path in [("", main), *others]}
    return digest([parts, params])


def digest(value: Any) -> str:
    """The SHA-256 of `value` as JSON."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _file_digest(path: str) -> str:
    return hashlib.sha256(content(path)).hexdigest()


def content(path: str) -> bytes:
    """The bytes of a file, whichever system's editor saved it."""
    with open(path, "rb") as file:
        return file.read().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


@contextlib.contextmanager
def recording_opened_files() -> Iterator[list[str]]:
    """Lists the paths that are opened for reading meanwhile."""
    # An audit hook could never be removed, and would slow a bot's every `deepcopy`.
    opened: list[str] = []
    real_open = io.open

    def record(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        stream = real_open(file, mode, *more, **options)
        if "r" in mode and not isinstance(file, int):
            opened.append(os.path.abspath(os.fsdecode(file)))
        return stream

    # Like the real `open`, a partial does not become a method when a class stores it.
    builtins.open = io.open = functools.partial(record)
    try:
        yield opened
    finally:
        builtins.open = io.open = real_open


def files_of(main: str, imported: list[str], opened: list[str]) -> dict[str, str]:
    """The path of each file that the rules use, by its name in a snapshot. `main` is first."""
    modules = _local_modules(main, imported)
    folder = os.path.dirname(main)
    # A module may have come from another folder, and its data from beside it there.
    roots = [folder, *(path[: -len(name) - 1] for name, path in sorted(modules.items()))]
    data = {}
    for path in opened:
        if path != main and is_local(path) and os.path.isfile(path):
            name = _data_name(path, roots)
            if name is not None:
                data[name] = path
    files = dict(sorted({**data, **modules}.items()))
    name = os.path.basename(main)
    if name in files:
        raise Problem(f"the rules file has the same name as {files[name]}: rename it")
    return {name: main, **files}


def is_local(path: str) -> bool:
    """Whether a file is the user's own, as opposed to one that is installed."""
    return not path.startswith(NOT_LOCAL) and PACKAGE_FOLDERS.isdisjoint(path.split(os.sep))


def _data_name(path: str, roots: list[str]) -> str | None:
    for root in roots:
        if path.startswith(os.path.join(root, "")):
            return os.path.relpath(path, root).replace(os.sep, "/")
    # Rules that spell out a whole path still open the original when they run from a snapshot.
    parts = path.split(os.sep)
    for start in range(1, len(parts)):
        copy = os.path.join(roots[0], *parts[start:])
        if os.path.isfile(copy) and content(copy) == content(path):
            return "/".join(parts[start:])
    return None


def _local_modules(main: str, imported: list[str]) -> dict[str, str]:
    """The local modules that have been imported, and those that a function may import later."""
    found = {}
    waiting = [*imported, *_imports(main, "")]
    seen = set()
    while waiting:
        module = waiting.pop()
        if module in seen:
            continue
        seen.add(module)
        parent = module.rpartition(".")[0]
        path, _ = _locate(module)
        if path is None or path == main or not is_local(path) or not os.path.isfile(path):
            continue
        is_package = os.path.basename(path).startswith("__init__.")
        package = module if is_package else parent
        found["/".join([*filter(None, package.split(".")), os.path.basename(path)])] = path
        if path.endswith(".py"):
            waiting += _imports(path, package)
    return found


def _locate(module: str) -> tuple[str | None, list[str]]:
    """The file of a module, and the folders of its submodules. No code of theirs is run."""
    parent, _, last = module.rpartition(".")
    if module in sys.modules:
        spec = getattr(sys.modules[module], "__dict__", {}).get("__spec__")
        if spec is not None and spec.name != module:  # It is an alias, like `os.path`.
            spec = None
    else:
        spec = PathFinder.find_spec(last, _locate(parent)[1] if parent else None)
    if spec is None:
        return None, []
    folders = spec.submodule_search_locations
    if not spec.has_location and parent and module not in sys.modules:
        folders = [os.path.join(folder, last) for folder in _locate(parent)[1]]
    return os.path.abspath(spec.origin) if spec.has_location else None, list(folders or [])


def _imports(path: str, package: str) -> Iterator[str]:
    """Every name in the file's import statements that could be a module."""
    try:
        waiting: list[ast.AST] = [ast.parse(content(path))]
    except (SyntaxError, ValueError):  # Python will say so if the file is ever imported.
        return
    while waiting:
        node = waiting.pop()
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                names = [f"{base}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.If) and _is_main_guard(node.test):
            # What it imports may be the teacher's own solution, which bots must not be given.
            waiting += node.orelse
        else:
            waiting += (
                part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr)
            )
        for name in names:
            while name:
                yield name
                name = name.rpartition(".")[0]


def _is_main_guard(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")
