"""Runs in Calc's own Python, which has no numpy. Packed into the .oxt as `xl_logreg_calc`."""
