"""Sizes past which input is refused. They are far above real use, and listed in docs/reference.md."""

MEGABYTE = 1024 * 1024

SOURCE_BYTES = 2 * MEGABYTE  # Larger source files are data, or generated.
DOCUMENT_BYTES = 64 * MEGABYTE
STORE_BYTES = 256 * MEGABYTE
CONFIG_BYTES = 1 * MEGABYTE
URL_CHARACTERS = 32_768
NESTING = 200
MACRO_STEPS = 50_000  # For one LaTeX paper, beyond a step for each character of the file that is being read.
PAGE_VERSIONS = 100  # That are searched for what became of a heading.
INCLUDE_DEPTH = 64  # Asciidoctor's own. Without one, a chain of includes would cost the square of its length.
