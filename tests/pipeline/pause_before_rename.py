"""Run a command that cannot finish: python pause_before_rename.py DATABASE ARGUMENT...

It prints `copying` when it opens its copy of DATABASE, and `paused` just before it would rename
the copy to DATABASE. It then waits for a signal.
"""

import sys
import time
from pathlib import Path

from polysemy.cli import main


def handle_audit_event(event, arguments):
    if event == "open" and arguments[1] == "w" and Path(str(arguments[0])).name == database.name:
        print("copying", flush=True)
    elif event == "os.rename" and Path(arguments[1]) == database:
        print("paused", flush=True)
        while True:
            time.sleep(0.01)


if __name__ == "__main__":
    database = Path(sys.argv.pop(1)).resolve()
    sys.argv += ["--db", str(database)]
    sys.addaudithook(handle_audit_event)
    main()
