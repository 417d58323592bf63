"""A function for each command. It takes names, paths and objects, and prints nothing.

A module imports only what its own commands use, so that each of them starts quickly.
"""

from contextvars import ContextVar

on_command_line = ContextVar("on_command_line", default=False)
"""Then a string is never a text, and messages name options instead of keyword arguments."""
