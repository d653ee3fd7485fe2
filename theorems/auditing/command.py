"""`dlfe audit file.py:function`: the audit from a shell or in CI."""

import argparse
import contextlib
import importlib
import json
import runpy
import sys
from pathlib import Path
from typing import Any

from theorems.auditing.auditor import DEFAULT_BUDGET, Auditor
from theorems.auditing.card import Card
from theorems.auditing.catalogue import LAWS

AS_EXPECTED, UNEXPECTED, BAD_USAGE, INCONCLUSIVE = range(4)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "exit status: 0 if every law holds (or is refuted, where that is expected), 1 if not, "
        "2 for bad usage, 3 if a law is inconclusive. laws: " + ", ".join(LAWS)
    )
    add = parser.add_argument
    add("criterion", metavar="FILE.py:FUNCTION", help="the criterion; or MODULE:FUNCTION")
    add(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="N",
        help="instances for each law (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="picks the instances (default: 0)")
    each_law: dict[str, Any] = {"action": "append", "choices": list(LAWS), "metavar": "LAW"}
    add("--law", **each_law, help="try only this law; may be repeated")
    add("--expect-refuted", **each_law, default=[], help="this law should fail; may be repeated")
    add("--json", action="store_true", help="print the card as JSON")
    add("--code", action="store_true", help="also print code that reproduces each counterexample")
    add("--quiet", action="store_true", help="show no progress")


def run(args: argparse.Namespace) -> int:
    progress = None if args.quiet else _Progress()
    # Whatever the user's code prints must not spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        try:
            criterion, origin = load(args.criterion)
            auditor = Auditor(criterion, args.budget, args.seed, progress, origin)
        except ValueError as error:
            print(f"dlfe audit: {error}")
            return BAD_USAGE
        card = auditor.card(args.law and args.law + args.expect_refuted)
    if progress:
        progress.clear()
    print(json.dumps(card.to_dict(), indent=2) if args.json else _text(card, args.code))
    return _status(card, args.expect_refuted)


def load(spec: str) -> tuple[Any, tuple[str, str]]:
    """The function that `spec` names, with a line of code that loads it and the name it gets."""
    place, _, name = spec.rpartition(":")
    if not place or not name.isidentifier():
        raise ValueError(f"{spec!r} must be FILE.py:FUNCTION or MODULE:FUNCTION, as in dlfe:hda")
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise ValueError(f"there is no file {place}")
    # As `python FILE.py` and `python -m MODULE` do, so that the user's own imports work.
    sys.path.insert(0, str(Path(place).resolve().parent if is_file else Path.cwd()))
    try:
        names = runpy.run_path(place) if is_file else vars(importlib.import_module(place))
    except Exception as error:
        raise ValueError(f"loading {place} raised {type(error).__name__}: {error}") from error
    if not callable(names.get(name)):
        raise ValueError(f"{place} has no function named {name}")
    if is_file:
        return names[name], (f"import runpy\n{name} = runpy.run_path({place!r})[{name!r}]", name)
    return names[name], (f"from {place} import {name}", name)


def _text(card: Card, with_code: bool) -> str:
    if not card.examples:
        return str(card)
    if not with_code:
        return f"{card}\n\nAdd --code for Python that reproduces these."
    return "\n\n".join([str(card), *(f"# {law}\n{e.code}" for law, e in card.examples.items())])


def _status(card: Card, expected: list[str]) -> int:
    if any(finding.verdict == "inconclusive" for finding in card.values()):
        return INCONCLUSIVE
    for law in expected:
        if card[law].verdict == "holds":
            print(f"dlfe audit: {law} was expected to be refuted, but holds", file=sys.stderr)
    refuted = {law for law, finding in card.items() if finding.verdict == "refuted"}
    return AS_EXPECTED if refuted == set(expected) else UNEXPECTED


class _Progress:
    """On stderr: a counter on a terminal, and one line for each law in a log."""

    def __init__(self) -> None:
        self.law = ""

    def __call__(self, law: str, done: int, budget: int) -> None:
        if sys.stderr.isatty():
            print(f"\r{law:<21}{done:>6}/{budget}", end="", file=sys.stderr, flush=True)
        elif law != self.law:
            print(f"trying {law}", file=sys.stderr, flush=True)
        self.law = law

    def clear(self) -> None:
        if sys.stderr.isatty():
            print(f"\r{'':<40}\r", end="", file=sys.stderr, flush=True)
