#!/usr/bin/env python
from goldsmith.cli import main

if __name__ == "__main__":
    main()
