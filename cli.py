"""The command line: registers the commands, and prints all errors."""

import gc
import io
import signal
import sys
import threading
from collections.abc import Callable, Sequence

import duckdb
import typer
from typer._click import Context, HelpFormatter
from typer.core import TyperGroup

from polysemy.commands import (
    build,
    compare,
    database,
    experiments,
    match,
    override,
    patterns,
    ratings,
    relate,
    serve,
    study,
    tables,
    tag,
    training,
    word,
)
from polysemy.commands.options import declare_global_options
from polysemy.errors import PolysemyError, describe_error
from polysemy.progress import configure_logging, log_warning

EVERYDAY, DATABASE, PAPER, MAINTAINERS = "Everyday use", "The database", "The paper", "Maintainers"
# The name, help group and function of each command, in the order of `polysemy --help`.
COMMANDS: list[tuple[str, str, Callable[..., None]]] = [
    ("serve", EVERYDAY, serve.serve),
    ("word", EVERYDAY, word.word),
    ("score", EVERYDAY, tables.score_table),
    ("match", EVERYDAY, match.match),
    ("ratings", EVERYDAY, ratings.store_ratings),
    ("tag", EVERYDAY, tag.tag),
    ("relate", EVERYDAY, relate.relate),
    ("compare", EVERYDAY, compare.compare),
    ("patterns", EVERYDAY, patterns.patterns),
    ("override", EVERYDAY, override.override),
    ("sql", DATABASE, database.run_sql),
    ("schema", DATABASE, database.show_schema),
    ("import", DATABASE, tables.import_file),
    ("export", DATABASE, database.export_tables),
    ("build", DATABASE, build.build),
    ("fetch", DATABASE, build.fetch),
    ("evaluate", PAPER, experiments.evaluate),
    ("discourse", PAPER, experiments.discourse),
    ("regress", PAPER, experiments.regress),
    ("report", PAPER, experiments.report),
    ("labels", MAINTAINERS, training.update_labels),
    ("fit", MAINTAINERS, training.fit_links),
    ("fit-trees", MAINTAINERS, training.fit_trees),
    ("fit-relate", MAINTAINERS, training.fit_relatedness),
    ("evidence", MAINTAINERS, training.generate_evidence),
    ("retrain", MAINTAINERS, training.retrain_tagger),
]


class GroupedCommands(TyperGroup):
    """Lists the commands by `rich_help_panel`, which typer ignores in plain-text help."""

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        name_width = max(map(len, self.commands))
        rows_by_group: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            row = name.ljust(name_width), command.get_short_help_str(formatter.width)
            rows_by_group.setdefault(vars(command)["rich_help_panel"], []).append(row)
        for group, rows in rows_by_group.items():
            with formatter.section(group):
                formatter.write_dl(rows)


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
    """Return the application. If `arguments` start with a command, it has only that command.

    typer builds the parser of every registered command on each run.
    """
    app = typer.Typer(
        cls=GroupedCommands,
        help="How an English word is ambiguous, and whether that is polysemy or homonymy.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(declare_global_options)
    invoked_commands = [command for command in COMMANDS if command[0] in arguments[:1]]
    for name, group, function in invoked_commands or COMMANDS:
        # Without `short_help`, the command list would truncate each description.
        app.command(name, short_help=function.__doc__, rich_help_panel=group)(function)
    if not invoked_commands:
        app.add_typer(study.app, name="study", rich_help_panel=PAPER)
    return app


def main() -> None:
    # The objects imported so far live until exit, so the garbage collector can skip them.
    gc.freeze()
    # Parsers allocate millions of small lists, and no reference cycles.
    gc.set_threshold(1_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack π.
        sys.stdout.reconfigure(errors="replace")
    configure_logging()
    interrupted = threading.Event()

    def handle_interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, handle_interrupt)
    try:
        build_app(sys.argv[1:])()
    except (Exception, KeyboardInterrupt) as error:
        # Libraries convert KeyboardInterrupt to their own exception types.
        if interrupted.is_set():
            sys.exit(130)
        if not isinstance(error, PolysemyError | duckdb.Error | OSError | MemoryError):
            raise
        log_warning(t"Error: {describe_error(error)}")
        sys.exit(1)
    finally:
        # Skip the garbage collection at interpreter shutdown.
        gc.freeze()


if __name__ == "__main__":
    main()
