"""SymPy forms of the closed formulas, and exact arithmetic on finite problems."""
