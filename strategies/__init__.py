"""Hypothesis strategies for classification problems, their planted sources, and transforms."""

from strategies.bounds import Sizes
from strategies.datasets import (
    Member,
    datasets,
    datasets_with_matrices,
    family_members,
    rank_deficient_datasets,
    undersampled_datasets,
)
from strategies.heavy_tails import StudentPlusGaussian, student_instances
from strategies.instances import (
    gaussian_problems,
    hog_instances,
    kah_instances,
    mixture_problems,
    zil_instances,
)
from strategies.lattices import lattice_instances
from strategies.matrices import (
    affine_maps,
    nonsingular_matrices,
    orthogonal_matrices,
    projections,
    relabellings,
)
from strategies.recipes import Instance, Recipe

__all__ = [
    "Instance",
    "Member",
    "Recipe",
    "Sizes",
    "StudentPlusGaussian",
    "affine_maps",
    "datasets",
    "datasets_with_matrices",
    "family_members",
    "gaussian_problems",
    "hog_instances",
    "kah_instances",
    "lattice_instances",
    "mixture_problems",
    "nonsingular_matrices",
    "orthogonal_matrices",
    "projections",
    "rank_deficient_datasets",
    "relabellings",
    "student_instances",
    "undersampled_datasets",
    "zil_instances",
]
