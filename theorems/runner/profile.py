"""How hard a run tries: the default run, or Hypothesis's profile `deep`."""

from typing import TypeVar

from hypothesis import settings

T = TypeVar("T")

# Distinct, conclusive instances that a random property needs in the default run.
STANDARD = 100
OPTIMISED = 25
DERIVED = 15  # for each theorem of a derivation, whose proof does not rest on them
# A little over 50, since stored cases and the largest instances grow by less.
DEEP_FACTOR = 54


def register_deep_profile() -> None:
    # Only the name matters: `trials` spells out every setting that it runs under.
    settings.register_profile("deep", max_examples=STANDARD * DEEP_FACTOR, deadline=None)


def by_profile(default: T, *, deep: T) -> T:
    """`deep` under `--hypothesis-profile=deep`, otherwise `default`."""
    # Hypothesis's other options derive a profile, such as "deep-with-verbose-verbosity".
    name = settings.get_current_profile_name().partition("-with-")[0]
    return deep if name == "deep" else default
