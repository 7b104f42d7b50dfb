"""Fitting the mapping to a player: steps, the solver, hints and label files."""
