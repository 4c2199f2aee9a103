"""How Python is set up in a process that is Goldsmith's own. `import goldsmith` changes none of this."""

import gc
import os
import sys


def tune_process() -> None:
    """Call it before NumPy is imported."""
    # Our matrices are small, so more threads would only spin, on cores that annotators' requests need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A request gives up the interpreter at each query. By default, a busy thread would then keep it for 5 ms.
    sys.setswitchinterval(0.0002)
    # Imports and loads make many objects that stay, and each collection holds up every thread.
    gc.set_threshold(30_000)
