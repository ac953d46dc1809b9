"""Prints `missing NAME` or `broken NAME ERROR` for each argument that is no usable package."""

import importlib
import importlib.metadata
import sys


def is_distribution(name: str) -> bool:
    """Whether pip knows a package by this name, as it knows `sklearn` as `scikit-learn`."""
    try:
        importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        return False
    return True


def problem(name: str) -> str:
    """The line to print for `name`, which is empty if a bot can use it."""
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            return f"broken {name} {error!r}"
        return "" if is_distribution(name) else f"missing {name}"
    except Exception as error:  # noqa: BLE001 (A package may raise anything as it loads.)
        return f"broken {name} {error!r}"
    return ""


sys.exit("\n".join(filter(None, map(problem, sys.argv[1:]))) or None)
