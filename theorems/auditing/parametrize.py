"""The audit as pytest tests: one for each criterion and law."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import pytest

from dlfe.criteria.declaration import Function
from theorems.auditing.auditor import DEFAULT_BUDGET, Auditor
from theorems.auditing.catalogue import check_laws

Reasons = Mapping[str, str]


class LawNotMet(AssertionError):
    """The law was refuted, or too few instances were conclusive."""


def parametrize_with_laws(
    criteria: Function | Iterable[Function],
    *,
    expected_failures: Reasons | Callable[[Function], Reasons] | None = None,
    laws: Iterable[str] | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int = 0,
) -> pytest.MarkDecorator:
    """Parametrize a test that takes `criterion` and `check`, and calls `check(criterion)`.

    `expected_failures` maps law ids to reasons, or is a function that gives such a mapping for
    each criterion. Those tests are strict xfails: they fail if the law holds after all, and also
    if the criterion raises or returns NaN.
    """
    ids, cases = check_laws(laws), []
    for criterion in [criteria] if callable(criteria) else criteria:
        auditor = Auditor(criterion, budget, seed)
        reasons = expected_failures(criterion) if callable(expected_failures) else expected_failures
        check_laws(reasons or {}, "expected_failures")
        marks = {
            law: pytest.mark.xfail(reason=reason, raises=LawNotMet, strict=True)
            for law, reason in (reasons or {}).items()
        }
        cases += [
            pytest.param(
                criterion,
                partial(_check, law, criterion, auditor),
                id=f"{auditor.declared.name}-{law}",
                marks=marks.get(law, ()),
            )
            for law in ids
        ]
    return pytest.mark.parametrize(("criterion", "check"), cases)


def _check(law: str, listed: Function, auditor: Auditor, criterion: Function) -> None:
    __tracebackhide__ = True
    # The laws of one criterion share an auditor, so that each model is searched once.
    if criterion is not listed:
        auditor = Auditor(criterion, auditor.budget, auditor.seed)
    finding = auditor.finding(law)
    code = f"\n\n{finding.counterexample.code}" if finding.counterexample else ""
    if finding.cause:
        raise RuntimeError(f"{finding}{code}") from finding.cause
    if finding.verdict != "holds":
        raise LawNotMet(f"{finding}{code}")
