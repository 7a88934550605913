"""The `classics` command."""
