"""The entry point for `python -m pokereval`."""

from .cli import main

if __name__ == "__main__":
    main()
