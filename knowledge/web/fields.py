"""Serializer fields that take only the JSON type they name, and errors as one readable line."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

_LINE_ENDS = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# Invisible, and no spreadsheet can hold them. NUL is refused instead.
_CONTROLS = re.compile("[\x01-\x08\x0e-\x1f\ufeff\ufffe\uffff]")


class TextField(serializers.CharField):
    # Takes only a JSON string, unifies its line ends and drops its control characters.
    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(_CONTROLS.sub("", _LINE_ENDS.sub("\n", data)))


class IdentifierField(serializers.CharField):
    """The caller's own id; many platforms' ids are numbers."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=200, default="", allow_blank=True, allow_null=True, **options)

    def run_validation(self, *args: Any, **kwargs: Any) -> str:
        return super().run_validation(*args, **kwargs) or ""


class WholeNumberField(serializers.IntegerField):
    def __init__(self, min_value: int = 1, max_value: int = 2**53, **options: Any) -> None:
        super().__init__(min_value=min_value, max_value=max_value, **options)


class StrictBooleanField(serializers.BooleanField):
    default_error_messages = {"invalid": _("Must be true or false.")}

    def to_internal_value(self, data: Any) -> bool:
        if not isinstance(data, bool):
            self.fail("invalid")
        return data


def one_line(errors: Any) -> str:
    """Join a serializer's nested errors into one line, each after the name of its field."""
    return " ".join(_messages(errors, ""))


def _messages(errors: Any, field: str) -> Iterator[str]:
    if isinstance(errors, Mapping):
        for name, inner in errors.items():
            yield from _messages(inner, _field_path(field, name))
    elif isinstance(errors, list):
        for inner in errors:
            yield from _messages(inner, field)
    else:
        yield f"{field}: {errors}" if field else str(errors)


def _field_path(parent: str, name: object) -> str:
    if name == "non_field_errors":
        return parent
    return f"{parent}[{name}]" if parent else str(name)


def printable(text: str) -> str:
    """Return the text without NUL, which cannot be stored, or lone surrogates, which cannot be sent.

    An error message needs this because it may quote the input.
    """
    return text.replace("\0", "").encode(errors="replace").decode()
