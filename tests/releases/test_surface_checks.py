"""Each check of the surface fails on a change that would break a caller, and lets additions through."""

import importlib.util
import sys
from argparse import ArgumentParser
from dataclasses import dataclass
from enum import Enum
from types import SimpleNamespace

import pytest
from django.db import models
from django.test.utils import isolate_apps
from django.urls import include, path
from rest_framework.views import APIView

from scripts.releases.surface import commands, http, python, storage, variables


def assert_noticed(before, after, problem):
    assert problem in before.broken_by(after)


def routes(route, *methods):
    view = type("View", (APIView,), dict.fromkeys(methods, print)).as_view()
    return http.routes([path("api/", include([path(route, view)]))])


def test_routes():
    before = routes("cups/<int:cup>", "get", "post")
    assert_noticed(before, routes("mugs/<int:cup>", "get", "post"), "gone: /api/cups/<int>")
    assert_noticed(before, routes("cups/<int:cup>", "get"), "gone: POST /api/cups/<int>")
    assert before.broken_by(routes("cups/<int:renamed>", "get", "post", "put")) == []


def cup(**changes):
    size = {"type": "string", "enum": ["small", "large"]}
    return {"type": "object", "properties": {"size": size}, "required": ["size"]} | changes


def openapi(request=None, response=None, status="200", method="post", parameters=None):
    def body(name):
        cups = {"type": "array", "items": {"allOf": [{"$ref": f"#/components/schemas/{name}"}]}}
        return {"content": {"json": {"schema": cups}}}

    operation = {
        "parameters": [shop_parameter()] if parameters is None else parameters,
        "requestBody": body("In"),
        "responses": {status: body("Out")},
    }
    schemas = {"In": request or cup(), "Out": response or cup()}
    return http.openapi({"paths": {"/cups": {method: operation}}, "components": {"schemas": schemas}})


def shop_parameter(**changes):
    return {"in": "query", "name": "shop", "schema": {"type": "string"}} | changes


ONLY_SMALL = {"size": {"type": "string", "enum": ["small"]}}
NUMBERED = {"size": {"type": "integer"}}


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"method": "put"}, "gone: POST /cups"),
        ({"status": "201"}, "gone: POST /cups 200"),
        ({"parameters": []}, "gone: POST /cups query shop"),
        ({"parameters": [shop_parameter(required=True)]}, "newly required: query shop in POST /cups"),
        ({"request": cup(properties={})}, "gone: POST /cups request json [] .size"),
        ({"request": cup(properties=ONLY_SMALL)}, 'gone: POST /cups request json [] .size may be "large"'),
        ({"request": cup(required=["size", "ice"])}, "newly required: ice in POST /cups request json []"),
        ({"response": cup(properties={})}, "gone: POST /cups 200 json [] .size"),
        ({"response": cup(properties=NUMBERED)}, "gone: POST /cups 200 json [] .size is string"),
        ({"response": cup(required=[])}, "gone: POST /cups 200 json [] .size is always sent"),
    ],
)
def test_openapi(changes, problem):
    assert_noticed(openapi(), openapi(**changes), problem)


def test_openapi_may_gain_an_optional_object_with_required_fields():
    wider = cup(properties=cup()["properties"] | {"second": cup()}, required=[])
    assert openapi().broken_by(openapi(request=wider)) == []


def mcp(name="pour", **changes):
    return http.mcp([{"name": name, "inputSchema": cup(**changes)}])


def test_mcp_tools():
    assert_noticed(mcp(), mcp("fill"), "gone: pour")
    assert_noticed(mcp(), mcp(properties={}), "gone: pour .size")
    assert_noticed(mcp(), mcp(required=["size", "ice"]), "newly required: ice in pour")


def command(name="tea", action="pour", flags=("-s", "--size"), choices=("small", "large"), **options):
    parser = ArgumentParser()
    inner = parser.add_subparsers(required=True).add_parser(action)
    inner.add_argument(*flags, choices=choices, **options)
    return commands.describe({name: parser})


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"name": "coffee"}, "gone: tea"),
        ({"action": "fill"}, "gone: tea pour"),
        ({"flags": ["--size"]}, "gone: tea pour -s takes a value"),
        ({"choices": ["small"]}, "gone: tea pour --size may be large"),
        ({"required": True}, "newly required: --size in tea pour"),
        ({"flags": ["size"]}, "newly required: argument 1 in tea pour"),
    ],
)
def test_commands(changes, problem):
    assert_noticed(command(), command(**changes), problem)


def test_settings():
    manual = "`SHOPKB_TEA_URL`, `_KEY`"
    code = 'read("SHOPKB_TEA_URL"), read("SHOPKB_TEA_KEY")'
    before = variables.describe(manual, code)
    assert_noticed(before, variables.describe(manual, ""), "gone: SHOPKB_TEA_KEY is read")
    assert_noticed(before, variables.describe("", code), "gone: SHOPKB_TEA_KEY is in the manual")


def pour(cup, size=1, *, by):
    """The released signature in the tests below."""


@pytest.mark.parametrize(
    ("later", "problem"),
    [
        (lambda cup, *, by: None, "gone: pour() takes size by name"),
        (lambda mug, size=1, *, by: None, "gone: pour() takes cup by name"),
        (lambda cup, ice=0, size=1, *, by: None, "gone: pour() takes size as argument 2"),
        (lambda cup, size, *, by: None, "newly required: size in pour()"),
        (lambda cup, size=1, *, by, ice: None, "newly required: ice in pour()"),
    ],
)
def test_functions_and_tasks(later, problem):
    assert_noticed(python.describe({"pour": pour}), python.describe({"pour": later}), problem)
    released_task = python.tasks({"pour": SimpleNamespace(run=pour)})
    assert_noticed(released_task, python.tasks({"pour": SimpleNamespace(run=later)}), problem)


def test_a_function_may_gain_optional_arguments():
    later = python.describe({"pour": lambda cup, size=1, ice=0, *, by=None, lid=True: None})
    assert python.describe({"pour": pour}).broken_by(later) == []


def test_a_name_that_leaves_its_module(monkeypatch):
    # The WSGI module starts threads, which do not belong in the tests' process.
    monkeypatch.setattr(python, "SINGLE_NAMES", {})
    before = python.describe(python.public_names())
    monkeypatch.delattr("knowledge.ask.Asked")
    assert_noticed(before, python.describe(python.public_names()), "gone: knowledge.ask.Asked")


def test_classes():
    @dataclass
    class Cup:
        size: int

        def fill(self, tea):
            pass

    class Pot:
        def __init__(self):
            self.heat = 90

    class Bare:
        def fill(self):
            pass

    before = python.describe({"Cup": Cup, "Pot": Pot})
    after = python.describe({"Cup": Bare, "Pot": Bare})
    assert_noticed(before, after, "gone: Cup.size")
    assert_noticed(before, after, "gone: Cup() takes size by name")
    assert_noticed(before, after, "gone: Cup.fill() takes tea as argument 1")
    assert_noticed(before, after, "gone: Pot.heat")


def test_enums():
    before = python.describe({"Size": Enum("Size", {"SMALL": "s"})})
    for members in ({"TINY": "s"}, {"SMALL": "small"}):
        assert_noticed(before, python.describe({"Size": Enum("Size", members)}), "gone: Size.SMALL = 's'")


@isolate_apps()
def cup_model(label="tea", table="tea_cup", column="size", sizes=("small", "large")):
    class Cup(models.Model):
        size = models.CharField(db_column=column, choices=[(size, size) for size in sizes])

        class Meta:
            app_label = label
            db_table = table

    return [Cup]


def test_models():
    before = storage.models(cup_model())
    assert_noticed(before, storage.models(cup_model(label="cafe")), "gone: tea.Cup in table tea_cup")
    assert_noticed(before, storage.models(cup_model(table="cups")), "gone: tea.Cup in table tea_cup")
    assert_noticed(before, storage.models(cup_model(column="ml")), "gone: tea.Cup.size in column size")


def test_stored_values():
    after = storage.stored_values(cup_model(sizes=["small"]))
    assert_noticed(storage.stored_values(cup_model()), after, "gone: tea.Cup.size may be large")


def test_an_edited_migration(tmp_path, monkeypatch):
    file = tmp_path / "first.py"
    file.write_text("from django.db import migrations\nclass Migration(migrations.Migration): pass\n")
    specification = importlib.util.spec_from_file_location("tests.first", file)
    module = importlib.util.module_from_spec(specification)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    specification.loader.exec_module(module)
    loaded = [module.Migration("0001_first", "tea")]
    before = storage.migrations(loaded)

    file.write_text(file.read_text() + "# An edit.\n")
    [problem] = before.broken_by(storage.migrations(loaded))
    assert problem.startswith("gone: tea.0001_first has the checksum")
