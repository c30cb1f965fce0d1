"""Run the SQL scripts that parse, validate and store the sources."""

import re
from string.templatelib import Interpolation, Template

from polysemy.database.sql import Connection, read_sql_file
from polysemy.errors import Parameter, PolysemyError, translate_sql_errors

# The placeholders with which the scripts' error messages refer to parameters of `build`.
PARAMETER_BY_PLACEHOLDER = {
    "{anchors}": Parameter("anchors"),
    "{anchors=supersenses}": Parameter("anchors", "supersenses"),
    "{language}": Parameter("language"),
    "{reset}": Parameter("reset", True),
}


def run_load_script(connection: Connection, name: str, source: object) -> None:
    """Run sql/1_load/`name`.sql. A failed check raises a PolysemyError that names `source`."""
    try:
        with translate_sql_errors(source):
            connection.execute(read_sql_file(f"sql/1_load/{name}"))
    except PolysemyError as error:
        raise PolysemyError(_substitute_parameters(str(error))) from error.__cause__


def _substitute_parameters(message: str) -> Template:
    parts = re.split(f"({'|'.join(map(re.escape, PARAMETER_BY_PLACEHOLDER))})", message)
    return Template(*(Interpolation(PARAMETER_BY_PLACEHOLDER.get(part, part)) for part in parts))
