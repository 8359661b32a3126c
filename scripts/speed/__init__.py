"""Measures and tunes the speed and accuracy of the staged search."""
