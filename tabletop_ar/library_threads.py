"""Settings for the threads of NumPy and OpenCV."""

import os


def stop_spinning() -> None:
    """Keep their threads from using the processor between tasks. Call it before either is imported."""
    # NumPy's own threads only spin on matrices as small as ours, and double the cost of tracking.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # OpenCV's threads are useful, but by default they too spin between tasks.
    for waiter in ("MAIN", "WORKER"):
        os.environ.setdefault(f"OPENCV_THREAD_POOL_ACTIVE_WAIT_{waiter}", "0")
