"""What the tests of derivations share."""

from hypothesis import strategies as st

from theorems.derivation.scenes import scenes
from theorems.derivation.values import relations
from theorems.petridis2004 import proofs as petridis
from theorems.runner.trials import explore
from theorems.ye2008 import proofs as ye

DERIVATIONS = petridis.DERIVATIONS | ye.DERIVATIONS
PRINTED = {"proposition-3-lda": "A.20", "proposition-3-hda": "A.23", "equation-a27": "A.27"}
SOUND = {id: derivation for id, derivation in DERIVATIONS.items() if id not in PRINTED}


def tried(theorem, wanted):
    def every_line(scene):
        return relations(theorem, scene)

    return explore(every_line, st.tuples(scenes(theorem)), wanted=wanted, seed=0, shrink_steps=0)
