"""A crate can take its documentation from Markdown files, whose links then name Rust items and rustdoc's pages."""

from citecheck.core.checked import Unknown
from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of, joined
from citecheck.repo.snapshot import Snapshot

_ITEM = regex(r"\[?`?(?:[a-z]+@)?(?:(?:\w+::)+\w+(?:<[^<>]*>|\(\)|!)?|crate)`?(?:#[\w.-]*)?\]?")


def explain_rust_link(snapshot: Snapshot, document: str, target: str) -> Unknown | None:
    """`target` is a link's destination, or a label in its brackets."""
    path, crate = target.partition("#")[0], folder_of(document)
    while not snapshot.is_file(joined(crate, "Cargo.toml")):
        if not crate:
            return None
        crate = folder_of(crate)
    is_a_page = path.endswith(".html") and document.startswith(joined(crate, "src/"))
    if not (is_a_page or _ITEM.fullmatch(target)):
        return None
    file = snapshot.frame.join(folder_of(document), path.partition("::")[0])
    return None if file and snapshot.is_file(file) else Unknown("only rustdoc can tell where it leads")
