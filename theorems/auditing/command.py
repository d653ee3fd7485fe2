"""`dlfe audit file.py:function`: the audit from a shell or in CI."""

import argparse
import contextlib
import importlib
import json
import runpy
import sys
from functools import partial
from pathlib import Path

from dlfe.criteria.declaration import Function
from theorems.auditing.auditor import DEFAULT_BUDGET, Auditor
from theorems.auditing.card import Card
from theorems.auditing.catalogue import LAWS
from theorems.auditing.subject import FAILURES, raised
from theorems.clashes import clash_in

AS_EXPECTED, UNEXPECTED, BAD_USAGE, INCONCLUSIVE = range(4)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "exit status: 0 if every law holds (or is refuted, where that is expected), 1 if not, "
        "2 for bad usage, 3 if a law is inconclusive, 130 after Ctrl-C. laws: " + ", ".join(LAWS)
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
    add_laws = partial(add, action="append", choices=list(LAWS), metavar="LAW")
    add_laws("--law", help="try only this law; may be repeated")
    add_laws("--expect-refuted", default=[], help="this law should fail; may be repeated")
    add("--json", action="store_true", help="print the card as JSON")
    add("--code", action="store_true", help="also print code that reproduces each counterexample")
    add("--quiet", action="store_true", help="show no progress")


def run(args: argparse.Namespace) -> int:
    progress = None if args.quiet else _Progress()
    interrupted = False
    # Whatever the user's code prints must not spoil the JSON.
    with contextlib.redirect_stdout(sys.stderr):
        try:
            criterion, origin = load(args.criterion)
            auditor = Auditor(criterion, args.budget, args.seed, progress, origin)
        except ValueError as error:
            print(f"dlfe audit: {error}")
            return BAD_USAGE
        try:
            card = auditor.card(args.law and args.law + args.expect_refuted)
        except KeyboardInterrupt:
            card, interrupted = auditor.card_so_far(), True
        except SystemExit as error:
            print(f"dlfe audit: {auditor.name} {raised(error)}")
            return INCONCLUSIVE
    if progress:
        progress.clear()
    print(json.dumps(card.to_dict(), indent=2) if args.json else _text(card, args.code))
    if interrupted:
        raise KeyboardInterrupt
    return _status(card, args.expect_refuted)


def load(spec: str) -> tuple[Function, tuple[str, str]]:
    """The function that `spec` names, with code that loads it and the name that it gets."""
    place, _, name = spec.rpartition(":")
    if not place or not name.isidentifier():
        raise ValueError(f"{spec!r} must be FILE.py:FUNCTION or MODULE:FUNCTION, as in dlfe:hda")
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise ValueError(f"there is no file {place}")
    # As `python FILE.py` and `python -m MODULE` do, so that the user's own imports work.
    path = Path(place).resolve()
    folder = path.parent if is_file else Path.cwd()
    sys.path.insert(0, str(folder))
    try:
        names = runpy.run_path(place) if is_file else vars(importlib.import_module(place))
    except FAILURES as error:
        advice = "Put what it runs under `if __name__ == '__main__':`."
        hint = advice if isinstance(error, SystemExit) else clash_in(folder)
        raise ValueError(f"loading {place} {raised(error)}. {hint}".strip()) from error
    if not callable(names.get(name)):
        raise ValueError(f"{place} has no function named {name}. {clash_in(folder)}".strip())
    loading = (
        f"import runpy\n{name} = runpy.run_path({str(path)!r})[{name!r}]"
        if is_file
        else f"from {place} import {name}"
    )
    return names[name], (f"import sys\nsys.path.insert(0, {str(folder)!r})\n{loading}", name)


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
