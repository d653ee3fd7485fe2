"""Each textbook fact's own random property. The facts are no claims, so they get no verdict."""

from functools import partial

import pytest
from hypothesis import strategies as st

from theorems.derivation.facts import FACTS
from theorems.derivation.scenes import scenes
from theorems.derivation.values import relations
from theorems.runner.profile import DEEP_FACTOR, DERIVED, by_profile
from theorems.runner.trials import explore


@pytest.mark.claim
@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.name)
def test_each_clause_holds(fact, request):
    wanted = DERIVED * by_profile(1, deep=DEEP_FACTOR)
    seed = int(request.config.getoption("hypothesis_seed", None) or 0)
    for clause in fact.clauses:
        draws = st.tuples(scenes(clause))
        trials = explore(
            partial(relations, clause), draws, wanted=wanted, seed=seed, shrink_steps=300
        )
        assert not trials.failure, str(trials.failure)
        assert trials.conclusive == wanted, trials.last_doubt
