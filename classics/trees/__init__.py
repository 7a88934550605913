"""Classification trees. Start with growing.py, or with docs/trees.md."""
