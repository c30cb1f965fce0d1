"""No message below `commands/` contains a literal flag, which Python users could not pass."""

import ast
import re

from helpers import ROOT

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
QUOTED_COMMAND = re.compile(r"(`(make|pip|uv)|polysemy (sql|build|fetch|fit|word)) [^`]*(`|$)")
# These contain no messages with flags, but command lines, CSS, or output that records a command.
EXEMPT_FILES = {"fetch.py", "outdated.py", "elements.py", "methods.py", "pool.py"}
EXCLUDED_PACKAGES = {"commands", "tests", "bench"}


def find_literal_flags(source):
    """Return the line number and text of each flag in a string, except docstrings and `flag=`."""
    nodes = [*ast.walk(ast.parse(source))]
    exempt_nodes = {
        node.value
        for node in nodes
        if isinstance(node, ast.Expr) or (isinstance(node, ast.keyword) and node.arg == "flag")
    }
    return [
        (node.lineno, flag)
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if node not in exempt_nodes
        for flag in FLAG.findall(QUOTED_COMMAND.sub("", node.value))
    ]


def test_literal_flag_is_detected():
    assert find_literal_flags('message = f"Pass --column, not {name}."') == [(1, "--column")]


def test_packages_contain_no_literal_flag():
    packages = [path.parent for path in ROOT.glob("*/__init__.py")]
    paths = [
        path
        for package in packages
        if package.name not in EXCLUDED_PACKAGES
        for path in package.rglob("*.py")
        if path.name not in EXEMPT_FILES
    ]
    flags = [
        f"{path.relative_to(ROOT)}:{line_number}: {flag}"
        for path in paths
        for line_number, flag in find_literal_flags(path.read_text())
    ]
    assert paths and not flags, "\n".join(flags)
