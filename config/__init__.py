"""Wiring: settings, routes, the command line and the runtime. Nothing imports this package."""
