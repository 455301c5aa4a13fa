"""The modules of bench/measure.py and bench/compare.py."""
