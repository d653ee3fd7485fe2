"""`python -m theorems` is the `dlfe` command."""

from theorems.cli import main

raise SystemExit(main())
