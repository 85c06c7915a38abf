"""The command line, read from the parsers that print --help."""

from argparse import Action, ArgumentParser, _SubParsersAction

from django.core.management import get_commands, load_command_class

from scripts.releases.surface.part import Part


def parsers() -> dict[str, ArgumentParser]:
    found: dict[str, ArgumentParser] = {}
    for name, app in get_commands().items():
        found[name] = load_command_class(app, name).create_parser("shopkb", name)
    return found


def describe(commands: dict[str, ArgumentParser]) -> Part:
    part = Part()
    for name, parser in commands.items():
        _add_command(part, name, parser)
    return part


def _add_command(part: Part, command: str, parser: ArgumentParser) -> None:
    part.offer(command)
    part.require(command, [])
    position = 0
    for action in parser._actions:
        if action.option_strings:
            _add_argument(part, command, list(action.option_strings), action)
        elif isinstance(action, _SubParsersAction):
            part.require(command, ["a sub-command"] if action.required else [])
            for name, inner in action.choices.items():
                _add_command(part, f"{command} {name}", inner)
        else:
            # Nobody types a positional argument's name, so only its place is fixed.
            position += 1
            _add_argument(part, command, [f"argument {position}"], action)


def _add_argument(part: Part, command: str, spellings: list[str], action: Action) -> None:
    if action.required and action.nargs != "*":
        part.require(command, spellings[-1:])
    for spelling in spellings:
        if action.nargs in (0, "?", "*"):
            part.offer(f"{command} {spelling} needs no value")
        if action.nargs != 0:
            part.offer(f"{command} {spelling} takes a value")
        for choice in action.choices or ():
            part.offer(f"{command} {spelling} may be {choice}")
