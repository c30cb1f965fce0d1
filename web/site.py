"""The state that all requests share. It has no open connection, and nothing specific to a tab."""

import threading
from collections.abc import Callable, Hashable
from pathlib import Path

from starlette.requests import Request

from polysemy.database.cache import get_file_state
from polysemy.errors import PolysemyError
from polysemy.lexicon.completion import complete_word
from polysemy.lexicon.session import Session
from polysemy.lexicon.word import preload_words
from polysemy.progress import log_warning
from polysemy.web.jobs import Job, JobCache
from polysemy.web.uploads import UploadStore

# Matplotlib's style is global, so only one thread may draw at a time.
FIGURE_LOCK = threading.Lock()


class Site:
    """The database at `db`, and the uploads and results, whose files are in `directory`."""

    def __init__(self, db: Path, directory: Path) -> None:
        self.db, self.directory = db, directory
        self.uploads = UploadStore(directory)
        self._jobs = JobCache()
        self._preload_lock = threading.Lock()
        self._preloaded_state: str | None = None

    def get_job[Result](self, key: Hashable, run: Callable[[Job[Result]], Result]) -> Job[Result]:
        """Return the job of `key` for the current state of the database. A new one calls `run`."""
        return self._jobs.get_or_start((get_file_state(self.db), key), run)

    def start_preload(self) -> None:
        """Load all words into memory in the background, unless the database is unchanged."""
        is_outdated = get_file_state(self.db) != self._preloaded_state
        if is_outdated and self._preload_lock.acquire(blocking=False):
            threading.Thread(target=self._preload, name="polysemy-preload", daemon=True).start()

    def _preload(self) -> None:
        try:
            while (state := get_file_state(self.db)) != self._preloaded_state:
                self._preloaded_state = state
                with (
                    Session(self.db) as session,
                    session.open_preloading_session(self.directory) as preloading,
                ):
                    complete_word(preloading, "", limit=0)
                    preload_words(preloading)
        except PolysemyError as error:
            # The server's exit deletes the directory, and then interrupts the query.
            if self.directory.exists():
                log_warning(t"Pages will be slower, since the words were not preloaded. {error}")
        finally:
            self._preload_lock.release()


def get_site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site
