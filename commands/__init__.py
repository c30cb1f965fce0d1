"""The command line. Each command parses its options, calls a feature package, and prints.

Imports are local to the commands, so that each loads only the modules that it needs.
"""
