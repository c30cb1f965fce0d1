"""Parse and validate form fields. A form keeps what was entered, and an error for each field."""

import io
import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MultiDict
from starlette.requests import Request

from polysemy.errors import Message, PolysemyError
from polysemy.lexicon.rendering.word_rows import POS_NAMES
from polysemy.tabular.grid import SEPARATORS
from polysemy.tabular.read import LayoutOptions
from polysemy.web.messages import detach_message
from polysemy.web.site import get_site
from polysemy.web.uploads import MAX_UPLOAD_BYTES, SIZE_ADVICE, Upload

LAYOUT_FIELDS = ("column", *LayoutOptions.__annotations__)
BOOLEANS = {"yes": True, "no": False}
MAX_FIELDS = 5000
MAX_INTEGER = 10**9


class Form:
    """The submitted `values`. A getter records an error and returns None for an invalid value."""

    def __init__(self, request: Request, values: Iterable[tuple[str, str]] | None = None) -> None:
        """`values` defaults to the query string."""
        self.values = MultiDict(
            [*(request.query_params.multi_items() if values is None else values)]
        )
        self.errors: dict[str, Message] = {}
        self._uploads = get_site(request).uploads

    def get_text(self, name: str) -> str:
        return str(self.values.get(name, "")).strip()

    def has_any(self, names: Iterable[str]) -> bool:
        """Return whether one of the fields `names` has a value or an error."""
        return any(self.get_text(name) or name in self.errors for name in names)

    def get_choice(self, name: str, choices: Collection[str]) -> str | None:
        if (value := self.values.get(name)) and value not in choices:
            self.errors[name] = f"`{value}` is not one of the choices."
            return None
        return value or None

    def get_number(self, name: str) -> float | None:
        if not (text := self.get_text(name)):
            return None
        try:
            if math.isfinite(number := float(text.replace("−", "-"))):
                return number
        except ValueError:
            pass
        self.errors[name] = f"`{text}` is not a number. Write it as in 1500 or 0.25."
        return None

    def get_integer(self, name: str, minimum: int) -> int | None:
        if not (text := self.get_text(name)):
            return None
        if text.isdecimal() and len(text) < len(str(MAX_INTEGER)) and int(text) >= minimum:
            return int(text)
        self.errors[name] = f"Enter a whole number from {minimum}, not `{text}`."
        return None

    def get_pos(self) -> str | None:
        return self.get_choice("pos", POS_NAMES)

    def get_layout(self) -> LayoutOptions:
        return {
            "sheet": self.get_text("sheet") or None,
            "header": BOOLEANS.get(self.get_choice("header", BOOLEANS) or ""),
            "row_names": BOOLEANS.get(self.get_choice("row_names", BOOLEANS) or ""),
            "decimal": self.get_choice("decimal", (".", ",")),
            "encoding": self.get_text("encoding") or None,
            "separator": self.get_choice("separator", SEPARATORS),
        }

    def get_upload(self, name: str = "file") -> Upload | None:
        upload = self._uploads.get_upload(token := self.get_text(name))
        if token and not upload:
            self.errors[name] = "Uploads are deleted when the server stops. Add this one again."
        return upload

    def get_source_field(self) -> str:
        """Return the field in which the upload `file` was entered."""
        upload = self.get_upload()
        return "pasted" if upload and upload.is_pasted else "file"

    @contextmanager
    def catch_errors(self, default_field: str, fields: Collection[str] = ()) -> Iterator[None]:
        """Record a PolysemyError at the first of `fields` that it names, or at `default_field`."""
        try:
            yield
        except PolysemyError as error:
            name = next((name for name in error.parameters if name in fields), default_field)
            self.errors[name] = detach_message(error.message)

    def build_query(self, **changes: object) -> str:
        """Return the query string of the non-empty values. A change is a value, a list or None."""
        pairs = [pair for pair in self.values.multi_items() if pair[0] not in changes]
        return urlencode([pair for pair in (*pairs, *changes.items()) if pair[1]], doseq=True)


async def receive_form(request: Request, pasted_name: str = "") -> Form:
    """Return the form that `request` posts, with the token of each uploaded file as its value.

    The field `pasted` is stored as the upload `file`, named `pasted_name`, unless there is a new
    file. A file input without a new file keeps the token of the hidden field of the same name.
    """
    uploads = get_site(request).uploads
    async with request.form(max_fields=MAX_FIELDS, max_part_size=2 * MAX_UPLOAD_BYTES) as data:
        items = data.multi_items()
        form = Form(request, [(name, value) for name, value in items if isinstance(value, str)])
        files = {name: file for name, file in items if not isinstance(file, str) and file.filename}
        for name, file in files.items():
            if (file.size or 0) > MAX_UPLOAD_BYTES:
                form.errors[name] = f"`{file.filename}` is too large. {SIZE_ADVICE}"
            else:
                upload = await run_in_threadpool(uploads.add_upload, str(file.filename), file.file)
                form.values[name] = upload.token
    if form.get_text("pasted") and "file" not in files:
        content = form.values["pasted"].replace("\r\n", "\n").encode(errors="replace")
        if len(content) > MAX_UPLOAD_BYTES:
            form.errors["pasted"] = f"This text is too long. {SIZE_ADVICE}"
        else:
            upload = uploads.add_upload(pasted_name, io.BytesIO(content), is_pasted=True)
            form.values["file"] = upload.token
    return form
