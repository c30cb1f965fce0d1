"""Run tasks in worker processes."""

import signal
from collections.abc import Callable, Sequence
from typing import Any

from polysemy.progress import track_progress

MAX_WORKERS = 8


def run_tasks[Output](
    description: str,
    function: Callable[..., Output],
    tasks: Sequence[tuple[Any, ...]],
    *,
    use_processes: bool = True,
) -> list[Output]:
    """Return `function(*task)` for each of `tasks`, showing progress under `description`.

    Pass `use_processes=False` if the tasks are too small to repay the start of worker processes.
    """
    from joblib import Parallel, cpu_count, delayed

    worker_count = min(cpu_count(), MAX_WORKERS, len(tasks)) if use_processes and tasks else 1
    # Ctrl-C sends SIGINT to the whole process group. Only the parent should handle it.
    ignore_sigint = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    pool = Parallel(worker_count, return_as="generator", **ignore_sigint)
    outputs = pool(delayed(function)(*task) for task in tasks)
    return list(track_progress(outputs, description, len(tasks)))
