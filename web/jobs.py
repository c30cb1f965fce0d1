"""Run slow functions in threads, and cache their results by their arguments."""

import threading
import time
import traceback
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

from polysemy.errors import Message, PolysemyError, translate_system_errors
from polysemy.web.messages import LogEntry, capture_log, detach_message

MAX_FINISHED_JOBS = 24


class Job[Result]:
    """One call of `run`, which may set `progress` to a fraction."""

    def __init__(self, run: Callable[[Job[Result]], Result]) -> None:
        self.log: list[LogEntry] = []
        self.progress: float | None = None
        self.start_time = time.monotonic()
        self.is_error_reported = False
        self._result: Result
        # Not the exception: its traceback would keep a connection open, and the database locked.
        self._error: Message | None = None
        self._finished = threading.Event()
        # A daemon thread does not delay the server's exit.
        threading.Thread(target=self._run, args=(run,), daemon=True).start()

    def wait_until_finished(self, timeout_seconds: float | None) -> bool:
        """Return whether the job finished within `timeout_seconds`."""
        return self._finished.wait(timeout_seconds)

    def get_result(self) -> Result:
        """Wait for the result and return it, or raise the job's PolysemyError."""
        self._finished.wait()
        if self._error is not None:
            self.is_error_reported = True
            raise PolysemyError(self._error)
        return self._result

    def _run(self, run: Callable[[Job[Result]], Result]) -> None:
        try:
            with capture_log(self.log), translate_system_errors():
                self._result = run(self)
        except PolysemyError as error:
            self._error = detach_message(error.message)
        except BaseException:  # a panic in polars is not an Exception
            traceback.print_exc()
            self._error = "An internal error occurred. The terminal has the details."
        finally:
            self._finished.set()


class JobCache:
    """The running jobs, and the MAX_FINISHED_JOBS most recently used finished ones."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._lock = threading.Lock()

    def get_or_start[Result](
        self, key: Hashable, run: Callable[[Job[Result]], Result]
    ) -> Job[Result]:
        """Return the job of `key`. One whose error was displayed is retried."""
        with self._lock:
            if key not in self._jobs or self._jobs[key].is_error_reported:
                self._jobs[key] = Job(run)
            self._jobs.move_to_end(key)
            finished_keys = [key for key, job in self._jobs.items() if job.wait_until_finished(0)]
            for evicted_key in finished_keys[:-MAX_FINISHED_JOBS]:
                del self._jobs[evicted_key]
            return self._jobs[key]
