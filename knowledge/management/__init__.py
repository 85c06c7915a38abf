"""The commands of the knowledge app, and the base classes of every app's commands.

It may import `ask`, `chains`, `onboarding` and the layers below them.
"""
