"""Refusals that every door reports in its own way: a message, a 4xx or an exit code."""


class Refusal(Exception):
    status = 400
    code = "invalid"


class Conflict(Refusal):
    status = 409
    code = "conflict"
