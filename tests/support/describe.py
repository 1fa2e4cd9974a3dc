"""What a game holds, as plain data, read through public names alone."""

import dataclasses
import inspect
from collections.abc import Mapping
from enum import Enum
from pathlib import PurePath

import esper
import numpy as np


def plain(value):
    if isinstance(value, Enum | PurePath):
        return value.name
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    names = inspect.signature(type(value)).parameters
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    names = (name for name in names if name[0] != "_" and hasattr(value, name))
    return {"class": type(value).__name__} | {name: plain(getattr(value, name)) for name in names}


def entities(app, names):
    components = {name: esper.components_for_entity(app.find(name)) for name in names}
    return {
        name: {"id": app.find(name)} | {type(each).__name__: plain(each) for each in own}
        for name, own in components.items()
    }


def flat(tree, path=""):
    """Each leaf by its path, so that a later version may add fields."""
    if not isinstance(tree, dict | list) or not tree:
        return {path: tree if tree or not isinstance(tree, dict | list) else "empty"}
    branches = tree.items() if isinstance(tree, dict) else enumerate(tree)
    return {p: leaf for key, each in branches for p, leaf in flat(each, f"{path}/{key}").items()}
