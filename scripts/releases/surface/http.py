"""What is offered over HTTP: routes, the OpenAPI schema and MCP's tools."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from scripts.releases.surface.part import Part

Json = dict[str, Any]

LIST_TOOLS: Json = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
METHODS = ("get", "post", "put", "patch", "delete")


def routes(patterns: Iterable[Any]) -> Part:
    part = Part()
    for route, view in _walk(patterns, "/"):
        # An address does not show what its parameters are called.
        address = re.sub(r"<(\w+):\w+>", r"<\1>", route)
        part.offer(address)
        api_view = getattr(view, "cls", None)
        for method in METHODS:
            if hasattr(api_view, method):
                part.offer(f"{method.upper()} {address}")
    return part


def _walk(patterns: Iterable[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for entry in patterns:
        route = f"{prefix}{entry.pattern}"
        if hasattr(entry, "url_patterns"):
            yield from _walk(entry.url_patterns, route)
        else:
            yield route, entry.callback


def openapi(document: Json) -> Part:
    part = Part()
    components = document["components"]["schemas"]
    requests = Schemas(part, components, is_request=True)
    responses = Schemas(part, components, is_request=False)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path}"
            part.offer(name)
            _add_request(requests, name, operation)
            for status, response in operation["responses"].items():
                part.offer(f"{name} {status}")
                responses.add_body(f"{name} {status}", response)
    return part


def mcp(tools: list[Json]) -> Part:
    part = Part()
    arguments = Schemas(part, {}, is_request=True)
    for tool in tools:
        arguments.add(tool["name"], tool["inputSchema"])
    return part


@dataclass(frozen=True)
class Schemas:
    """It writes JSON schemas out field by field, so the names of their components do not matter."""

    part: Part
    components: Json
    is_request: bool

    def add_body(self, place: str, body: Json) -> None:
        for media_type, content in body.get("content", {}).items():
            self.add(f"{place} {media_type}", content["schema"])

    def add(self, place: str, schema: Json, entered: tuple[str, ...] = ()) -> None:
        self.part.offer(place)
        if reference := schema.get("$ref"):
            if reference not in entered:  # A schema may contain itself.
                self.add(place, self.components[reference.rpartition("/")[2]], (*entered, reference))
            return
        self._add_own_rules(place, schema)
        for keyword in ("allOf", "oneOf", "anyOf"):
            for branch in schema.get(keyword, []):
                self.add(place, branch, entered)
        for name, inner in schema.get("properties", {}).items():
            self.add(f"{place} .{name}", inner, entered)
        for keyword in ("items", "additionalProperties"):
            if isinstance(schema.get(keyword), dict):
                self.add(f"{place} []", schema[keyword], entered)

    def _add_own_rules(self, place: str, schema: Json) -> None:
        if "type" in schema:
            self.part.offer(f"{place} is {schema['type']}")
        for value in schema.get("enum", []):
            self.part.offer(f"{place} may be {json.dumps(value, ensure_ascii=False)}")
        if not self.is_request:
            for name in schema.get("required", []):
                self.part.offer(f"{place} .{name} is always sent")
            return
        if schema.get("nullable"):
            self.part.offer(f"{place} may be null")
        if schema.get("type") == "object":
            self.part.require(place, schema.get("required", []))


def _add_request(schemas: Schemas, name: str, operation: Json) -> None:
    required = []
    for parameter in operation.get("parameters", []):
        label = f"{parameter['in']} {parameter['name']}"
        schemas.add(f"{name} {label}", parameter["schema"])
        if parameter.get("required"):
            required.append(label)
    body = operation.get("requestBody", {})
    schemas.add_body(f"{name} request", body)
    if body.get("required"):
        required.append("a body")
    schemas.part.require(name, required)
