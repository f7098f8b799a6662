"""One module per command, named after it.

Each has a docstring that is its help, `EXAMPLES`, `configure(parser)` and `run(arguments) -> int`.
"""
