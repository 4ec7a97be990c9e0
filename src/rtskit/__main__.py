"""`python -m rtskit` is the `rtskit` command."""

import sys

from rtskit.cli import main

if __name__ == "__main__":
    sys.exit(main())
