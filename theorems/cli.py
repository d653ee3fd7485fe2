"""The `dlfe` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

import dlfe


def verify(options: Sequence[str]) -> int:
    """`pytest theorems` on the installed suite, whatever pytest settings the current folder has."""
    import pytest

    suite = Path(__file__).parent
    return pytest.main([str(suite), "-c", str(suite / "pytest.ini"), *options])


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # Whatever follows is pytest's, --help included.
    if arguments[:1] == ["verify"]:
        return verify(arguments[1:])
    # Only now, since pytest warns if Hypothesis was imported before it.
    from theorems.auditing import command as audit_command

    parser = argparse.ArgumentParser(
        prog="dlfe", description="Verify the theory of discriminant linear feature extraction."
    )
    parser.add_argument("--version", action="version", version=f"dlfe {dlfe.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("verify", help="give a verdict on every claim; takes pytest's options")
    audit_command.add_arguments(commands.add_parser("audit", help="audit a criterion of your own"))
    return audit_command.run(parser.parse_args(arguments))
