"""Understands a question about the menu, and answers it from the dishes.

`mentions` finds the dishes, `questions` what is asked about them, and `answers` the reply.
"""
