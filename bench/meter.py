"""`python meter.py REPORT COMMAND...` runs a command, and writes what it cost to REPORT as JSON.

On Linux a process starts with its parent's peak memory as its own. So the parent is this small
script, and not the benchmark, which may have held a gigabyte.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[2:])
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cost = {
        "seconds": seconds,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss / 1024,
    }
    Path(sys.argv[1]).write_text(json.dumps(cost))
    sys.exit(status)
