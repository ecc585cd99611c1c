"""Runs the command line, for `python -m tabletop_ar`."""

from tabletop_ar.cli.main import main

main()
