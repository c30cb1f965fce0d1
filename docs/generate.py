"""Write the two reference pages from the commands' help and the database's comments."""

import sys
from pathlib import Path

from typer.main import get_command

import polysemy
from polysemy.cli import build_app
from polysemy.database.catalog import list_product_objects, list_relations

NOTICE = "<!-- Written by `make docs`. -->"


def render_commands():
    def iter_sections(command, parent, name):
        context = command.context_class(command, parent, name, terminal_width=100)
        if not (members := getattr(command, "commands", {})):
            yield f"## `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```"
        for member_name, member in members.items():
            yield from iter_sections(member, context, member_name)

    return (
        "\n\n".join(
            [NOTICE, "# Commands", *iter_sections(get_command(build_app()), None, "polysemy")]
        )
        + "\n"
    )


def render_schema(database):
    with polysemy.connect(database) as connection:
        present = list_relations(connection)
        entries = [present[name] for name in list_product_objects(connection)]
    parts = [NOTICE, "# Schema", "`polysemy schema NAME` prints the same."]
    for kind in ("view", "table"):
        selected = [entry for entry in entries if entry.kind == kind]
        parts += [f"## {kind.title()}s", ", ".join(f"[`{e.name}`](#{e.name})" for e in selected)]
        for entry in selected:
            lines = [
                f"| `{c['name']}` | {c['type']} | {c['description'] or ''} |" for c in entry.columns
            ]
            table = "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *lines])
            parts += [f"### {entry.name}", entry.description or "", table]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("commands.md").write_text(render_commands(), encoding="utf-8")
    Path(__file__).with_name("schema.md").write_text(render_schema(sys.argv[1]), encoding="utf-8")
