"""Run the steps of a build concurrently in dependency order, and stop at the first error."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from graphlib import TopologicalSorter

import duckdb

from polysemy.database.sql import Connection, query_value, read_sql_file
from polysemy.loaders.staging import run_load_script


@dataclass(frozen=True)
class Step:
    """A step runs its `function` or, if that is None, the script sql/1_load/`name`.sql."""

    name: str
    dependencies: tuple[str, ...] = ()
    function: Callable[[Connection], object] | None = None
    source: object = ""  # the input that the script's errors refer to


def run_steps(connection: Connection, steps: list[Step]) -> None:
    """Run `steps`, one per core, since most statements use only one. Earlier steps have priority.

    Each step has a separate cursor, whose default database is `memory`. Dependencies that are not
    in `steps` are ignored.
    """
    step_by_name = {step.name: step for step in steps}
    sorter = TopologicalSorter(
        {step.name: step_by_name.keys() & step.dependencies for step in steps}
    )
    sorter.prepare()
    core_count = query_value(connection, "select current_setting('threads')")
    connection.execute(f"set threads = {max(1, core_count - 1)}")
    ready: list[str] = []
    running: dict[Future[None], str] = {}
    with ThreadPoolExecutor(core_count) as pool, ExitStack() as cleanup:
        while sorter.is_active():
            ready = sorted([*ready, *sorter.get_ready()], key=list(step_by_name).index)
            while ready and len(running) < core_count:
                step, cursor = step_by_name[ready.pop(0)], connection.cursor()
                future = pool.submit(_run_step, step, cursor)
                running[future] = step.name
                cleanup.callback(_interrupt_step, future, cursor)
            finished = next(as_completed(running))
            finished.result()
            sorter.done(running.pop(finished))
    connection.execute("reset threads")


def _run_step(step: Step, cursor: Connection) -> None:
    with cursor:
        cursor.execute(f"use memory; {read_sql_file('sql/macros')}")
        if step.function:
            step.function(cursor)
        else:
            run_load_script(cursor, step.name, step.source)


def _interrupt_step(future: Future[None], cursor: Connection) -> None:
    if not future.done():
        # The step may finish and close its cursor after the check.
        with suppress(duckdb.Error):
            cursor.interrupt()
