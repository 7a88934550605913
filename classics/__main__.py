"""`python -m classics` is the `classics` command."""

from classics.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
