"""`change`, `coherence` and `cohesion`."""

from typer import Typer

app = Typer()
