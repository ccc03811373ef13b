#!/usr/bin/env python
"""The same commands as `smokeweb`, from a checkout."""

from smokeweb.cli import main

if __name__ == "__main__":
    main()
