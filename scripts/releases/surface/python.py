"""The Python names that others import, and the tasks that queued messages name."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from enum import Enum
from importlib import import_module
from inspect import Parameter
from typing import Any

from django.db.models import Model

from scripts.releases.surface.part import Part
from scripts.releases.surface.sources import is_ours

WHOLE_MODULES = ("knowledge.models", "knowledge.search", "knowledge.ask", "support.models")
SINGLE_NAMES = {
    "knowledge.actions.proposals": ["propose"],
    "knowledge.changes": ["propose"],
    "knowledge.tenants.scope": ["inside", "merchant_scope", "all_shops"],
    "config.wsgi": ["application"],
    "config.celery": ["app"],
}
BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
BY_NAME = (Parameter.KEYWORD_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def public_names() -> dict[str, Any]:
    found = {}
    for path in (*WHOLE_MODULES, *SINGLE_NAMES):
        module = import_module(path)
        for name in SINGLE_NAMES.get(path) or module.__all__:
            if hasattr(module, name):
                found[f"{path}.{name}"] = getattr(module, name)
    return found


def describe(names: Mapping[str, Any]) -> Part:
    part = Part()
    for name, thing in names.items():
        part.offer(name)
        if inspect.isclass(thing) and is_ours(thing):
            _add_class(part, name, thing)
        elif inspect.isfunction(thing):
            _add_call(part, name, _parameters(thing))
    return part


def tasks(registry: Mapping[str, Any]) -> Part:
    part = Part()
    for name, task in registry.items():
        if not name.startswith("celery."):
            _add_call(part, name, _parameters(task.run))
    return part


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    return list(inspect.signature(function).parameters.values())


def _add_call(part: Part, name: str, parameters: list[Parameter]) -> None:
    part.offer(f"{name}()")
    part.require(f"{name}()", [])
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind in BY_POSITION:
            part.offer(f"{name}() takes {parameter.name} as argument {position}")
        if parameter.kind in BY_NAME:
            part.offer(f"{name}() takes {parameter.name} by name")
        if parameter.kind not in (*BY_POSITION, *BY_NAME):
            part.offer(f"{name}() takes {parameter.kind.description} arguments")
        elif parameter.default is Parameter.empty:
            part.require(f"{name}()", [parameter.name])


def _add_class(part: Part, name: str, cls: type) -> None:
    if issubclass(cls, Enum):
        for label, member in cls.__members__.items():
            part.offer(f"{name}.{label} = {member.value!r}")
    elif not issubclass(cls, Model):
        _add_call(part, name, _parameters(cls))
    for member_name in _public_members(cls):
        part.offer(f"{name}.{member_name}")
        declared = inspect.getattr_static(cls, member_name, None)
        if isinstance(declared, classmethod | staticmethod):
            _add_call(part, f"{name}.{member_name}", _parameters(getattr(cls, member_name)))
        elif inspect.isfunction(declared):
            without_self = _parameters(declared)[1:]
            _add_call(part, f"{name}.{member_name}", without_self)


def _public_members(cls: type) -> set[str]:
    names: set[str] = set()
    for base in filter(is_ours, cls.__mro__):
        names.update(vars(base))
        names.update(inspect.get_annotations(base))
        names.update(_set_by_constructor(base))
    return {name for name in names if not name.startswith("_")}


def _set_by_constructor(cls: type) -> set[str]:
    """Return the attributes that only instances have."""
    constructor = vars(cls).get("__init__")
    # A dataclass's constructor has no source, and its fields are annotations.
    if constructor is None or constructor.__code__.co_filename.startswith("<"):
        return set()
    names = set()
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(constructor)))):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                names.add(node.attr)
    return names
