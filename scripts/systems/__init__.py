"""The program among other programs: GUIs, and Windows."""
