"""The `dlfe` command."""

import argparse
import glob
import io
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

# As a shell reports these two signals.
INTERRUPTED, READER_LEFT = 130, 141


def verify(options: Sequence[str]) -> int:
    """Run the claims under the paths among pytest's `options`, or else the installed suite.

    The pytest settings of the current folder play no part.
    """
    import pytest

    suite = Path(__file__).parent
    return pytest.main(
        [
            *("-c", str(suite / "pytest.ini"), f"--rootdir={Path.cwd()}"),
            *("-o", f"testpaths={shlex.quote(glob.escape(str(suite)))}"),
            *("-p", "theorems.plugin", "-m", "claim"),
            *options,
        ]
    )


def _dispatch(arguments: list[str]) -> int:
    # Whatever follows is pytest's, --help included.
    if arguments[:1] == ["verify"]:
        return verify(arguments[1:])
    # Only now, since pytest warns if Hypothesis was imported before it.
    import dlfe
    from theorems.auditing import command as audit_command

    parser = argparse.ArgumentParser(
        prog="dlfe", description="Verify the theory of discriminant linear feature extraction."
    )
    parser.add_argument("--version", action="version", version=f"dlfe {dlfe.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser(
        "verify", help="give verdicts on our claims, or on those under PATH; takes pytest's options"
    )
    audit_command.add_arguments(commands.add_parser("audit", help="audit a criterion of your own"))
    return audit_command.run(parser.parse_args(arguments))


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        print("dlfe: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # Or Python would complain again, as it flushes the output on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return READER_LEFT
