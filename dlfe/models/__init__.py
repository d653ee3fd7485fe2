"""The HOG, KAH and ZIL models, sufficiency of a projection, and the smallest source subspace."""

from dlfe.models.membership import is_hog, is_kah, is_kah_as_printed, is_zil, source_subspace
from dlfe.models.sufficiency import is_sufficient

__all__ = ["is_hog", "is_kah", "is_kah_as_printed", "is_sufficient", "is_zil", "source_subspace"]
