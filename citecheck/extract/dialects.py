"""Which reader a file gets where no site generator says otherwise."""

_BY_EXTENSION = {"md": "markdown", "markdown": "markdown"}


def extension(path: str) -> str:
    """In lower case, without the dot."""
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def default_dialect(path: str) -> str:
    return _BY_EXTENSION.get(extension(path), "markdown")


def has_anchors(path: str) -> bool:
    """Whether the file is of a format whose anchors can be listed."""
    return extension(path) in _BY_EXTENSION
