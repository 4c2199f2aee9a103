"""`make bench` runs every benchmark here. `make bench ONLY="bestworst"` runs some."""

import os
import platform
import sys
from importlib import import_module
from pkgutil import iter_modules

import bench
from goldsmith.tuning import tune_process

SUPPORT = {"__main__", "measure", "meter"}

tune_process()
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or [
    module.name for module in iter_modules(bench.__path__) if module.name not in SUPPORT
]:
    print(f"\n{name}", flush=True)
    import_module(f"bench.{name}").run()
