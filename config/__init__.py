"""Wiring: settings, routes, the command line and the runtime.

It may import every app, and no app imports it.
"""
