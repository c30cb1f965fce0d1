"""Run commands and query databases from tests."""

import csv
import gc
import io
import os
import signal
import subprocess
import sys
import tempfile
import warnings
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import duckdb
import pytest

import polysemy
from polysemy import cli

ROOT = Path(__file__).parents[1]
PROGRAM = str(Path(sys.executable).with_name("polysemy"))


def run_command(*arguments, ok=True, env=None, input="", **options):
    """Run `polysemy ARGUMENTS`, and return a CompletedProcess.

    The command must succeed or fail as `ok` specifies, and must not print a traceback. It runs in
    this process, unless `env` or `options` for `subprocess.run` are passed. `env={}` is enough.
    """
    command = [PROGRAM, *map(str, arguments)]
    if env is None and not options:
        result = _run_in_process(command, input)
    else:
        environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
        options = options if "stdin" in options else options | {"input": input}
        result = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert (result.returncode == 0) == ok, result.stdout + result.stderr
    return result


def _run_in_process(command, input_text):
    with tempfile.TemporaryDirectory() as directory:
        stdin, stdout, stderr = (Path(directory, name) for name in ("stdin", "stdout", "stderr"))
        stdin.write_text(input_text)
        with (
            _redirect_stream("stdin", 0, stdin, "r"),
            _redirect_stream("stdout", 1, stdout, "w"),
            _redirect_stream("stderr", 2, stderr, "w"),
            _isolate_process_state(command),
        ):
            exit_code = _call_main()
        return subprocess.CompletedProcess(
            command, exit_code, stdout.read_text(), stderr.read_text()
        )


def _call_main():
    try:
        cli.main()
    except SystemExit as system_exit:
        return system_exit.code or 0
    return 0


@contextmanager
def _redirect_stream(name, descriptor, path, mode):
    """Redirect both `sys.NAME` and its file descriptor, which DuckDB and /dev/stdin use."""
    saved_descriptor = os.dup(descriptor)
    errors = "backslashreplace" if name == "stderr" else None
    try:
        with path.open(mode, errors=errors) as stream, mock.patch.object(sys, name, stream):
            os.dup2(stream.fileno(), descriptor)
            yield
    finally:
        os.dup2(saved_descriptor, descriptor)
        os.close(saved_descriptor)


@contextmanager
def _isolate_process_state(command):
    """Set `sys.argv`, print warnings as a process would, and undo the command's global changes."""
    with ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        stack.enter_context(mock.patch.object(sys, "argv", command))
        stack.enter_context(mock.patch.dict(os.environ))
        stack.enter_context(mock.patch.object(cli, "gc"))
        stack.enter_context(warnings.catch_warnings(action="ignore", category=DeprecationWarning))
        warnings.showwarning = _print_warning
        # The collection closes connections that only cycles refer to, as the end of a process
        # would. Freezing limits it to the command's objects.
        gc.freeze()
        stack.callback(gc.unfreeze)
        stack.callback(gc.collect)
        yield


def _print_warning(message, category, filename, line_number, *_):
    sys.stderr.write(warnings.formatwarning(message, category, filename, line_number))


def mark_slow(*values):
    """Return one case for `pytest.mark.parametrize`, marked as slow."""
    return pytest.param(*values, marks=pytest.mark.slow)


def run_csv(*arguments, **options):
    """Run a command with `--format csv`, and return its rows as dictionaries."""
    return list(
        csv.DictReader(io.StringIO(run_command(*arguments, "--format", "csv", **options).stdout))
    )


def query_database(database, sql):
    """Return the rows of `sql` as tuples."""
    with polysemy.connect(database) as connection:
        return connection.sql(sql).fetchall()


def query_scalar(database, sql):
    """Return the only value of the only row of `sql`."""
    ((value,),) = query_database(database, sql)
    return value


def execute_sql(database, sql):
    """Execute `sql` on a plain read-write connection, as any DuckDB client would."""
    with duckdb.connect(str(database)) as connection:
        connection.execute(sql)


def start_lock_holder(database, sql="select 1", read_only=False):
    """Return a process that has executed `sql`, and keeps `database` locked until it is killed."""
    code = (
        "import duckdb, sys\n"
        f"connection = duckdb.connect(sys.argv[1], read_only={read_only})\n"
        "connection.execute(sys.argv[2]); print('ready', flush=True); sys.stdin.read()"
    )
    process = subprocess.Popen(
        [sys.executable, "-c", code, str(database), sql],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    assert process.stdout.readline() == "ready\n"
    return process
