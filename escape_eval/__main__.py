"""`python -m escape_eval` is the `escape` command."""

import sys

from escape_eval.cli import main

if __name__ == "__main__":
    sys.exit(main())
