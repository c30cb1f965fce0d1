"""Store uploaded files and pasted text. A request refers to one by a random token, not a path."""

import re
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from polysemy.errors import translate_system_errors

MAX_UPLOAD_MEGABYTES = 50
MAX_UPLOAD_BYTES = MAX_UPLOAD_MEGABYTES * 10**6
SIZE_ADVICE = f"The limit is {MAX_UPLOAD_MEGABYTES} MB. The command line reads larger files."
MAX_NAME_BYTES = 200


@dataclass(frozen=True)
class Upload:
    token: str
    path: Path  # with the name of the user's file, since its extension may determine the format
    is_pasted: bool

    def read_pasted_text(self) -> str:
        """Return the text if it was pasted, and otherwise an empty string."""
        return self.path.read_text(encoding="utf-8") if self.is_pasted else ""


class UploadStore:
    """The uploads, each in a subdirectory of `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._uploads: dict[str, Upload] = {}
        self._prefix_pattern = re.compile(re.escape(f"{directory}/") + "[0-9a-f]+/")

    def add_upload(self, name: str, content: BinaryIO, *, is_pasted: bool = False) -> Upload:
        token = secrets.token_hex(12)
        upload = Upload(token, self._directory / token / _sanitize_name(name), is_pasted)
        with translate_system_errors():
            upload.path.parent.mkdir()
            with upload.path.open("wb") as file:
                shutil.copyfileobj(content, file)
        self._uploads[token] = upload
        return upload

    def get_upload(self, token: str) -> Upload | None:
        return self._uploads.get(token)

    def remove_directories(self, text: str) -> str:
        """Return `text` with the path of each upload reduced to its name."""
        return self._prefix_pattern.sub("", text)


def _sanitize_name(name: str) -> str:
    """Return the last component of `name`, as a valid file name with the same extension."""
    printable_name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1]))
    truncated_name = printable_name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore")
    return truncated_name if truncated_name.strip(".") else "upload"
