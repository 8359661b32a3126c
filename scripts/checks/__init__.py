"""Checks over outside data. Each module exits with an error if the program gets it wrong."""
