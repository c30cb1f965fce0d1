"""The first two steps of picking stimuli: upload a table, and choose a design."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from polysemy.stimuli.design import EXCLUSION_LABELS, PRESETS
from polysemy.tabular.read import Layout
from polysemy.web import match_form
from polysemy.web.forms import LAYOUT_FIELDS, Form, receive_form
from polysemy.web.match_form import TableColumns
from polysemy.web.responses import redirect_to, render_page
from polysemy.web.site import get_site

TABLE_FIELDS = ("file", "join", *LAYOUT_FIELDS)


def show_upload_form(request: Request) -> Response:
    return render_page(request, "stimuli", form=Form(request))


async def submit_table(request: Request) -> Response:
    form = await receive_form(request)
    if form.errors:
        return render_page(request, "stimuli", form=form)
    return redirect_to(f"/stimuli/design?{form.build_query()}")


def read_table_columns(request: Request, form: Form) -> TableColumns | None:
    """Return the columns of the uploaded table, or record an error in `form` and return None."""
    upload, join, layout = form.get_upload(), form.get_upload("join"), Layout(**form.get_layout())
    if not upload:
        form.errors.setdefault("file", "Choose a file.")
    if not upload or form.errors:
        return None
    arguments = upload.path, join.path if join else None, form.get_text("column") or None, layout
    job = get_site(request).get_job(arguments, lambda _: match_form.read_columns(*arguments))
    with form.catch_errors("file", TABLE_FIELDS):
        return job.get_result()
    return None


def show_design_form(request: Request) -> Response:
    form = Form(request)
    if not (columns := read_table_columns(request, form)):
        return render_page(request, "stimuli", form=form)
    if "group" not in form.values:
        match_form.set_defaults(form, columns)
    return render_design_form(request, form, columns)


def render_design_form(request: Request, form: Form, columns: TableColumns) -> Response:
    return render_page(
        request,
        "design",
        form=form,
        columns=columns,
        table_fields=TABLE_FIELDS,
        presets=PRESETS,
        exclusions=EXCLUSION_LABELS,
        limit_count=match_form.LIMIT_COUNT,
    )


ROUTES = [
    Route("/stimuli", show_upload_form),
    Route("/stimuli", submit_table, methods=["POST"]),
    Route("/stimuli/design", show_design_form),
]
