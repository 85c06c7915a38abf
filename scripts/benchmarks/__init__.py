"""Benchmarks of speed and memory, as ratios within one run. Each uses a data folder of its own.

They may import `config` and every app, but models only once Django is set up.
"""
