"""One mention at one place, and the verdicts that can be given on it."""

import re
from collections.abc import Iterable, Sequence

from citecheck.core.checked import Checked
from citecheck.core.document import Kind, Reference
from citecheck.core.lazy import regex
from citecheck.core.location import WHOLE_FILE, Location
from citecheck.core.model import Edit, Finding, Fix, finding_at
from citecheck.core.paths import folder_of, name_of
from citecheck.core.tuples import NamedTuple
from citecheck.formats.surroundings import Surroundings

_LINK_BEFORE = regex(r"\[[`*]*+(?:\./)?([\w@.+/-]++)[`*]*+\]\(https://[^\s)]*\Z")
FOR_CONTRIBUTORS = regex(
    r"(?i)(?:^|/)(?:\.\w+/|agents|claude|gemini|contribut|develop|hacking|maintain|releas|architect)"
)
IN_A_MANUAL = regex(r"(?i)(?:^|/)(?:docs?|documentation|guides?|manual|(?:web)?site|content)/|(?:^|/)llms[\w-]*\.txt\Z")
# A sample of the environment and another tool's settings only set names. Whatever reads them may be a dependency.
_SETS_ANOTHERS = regex(r"(?:^|/)(?:\.?env(?:\.(?:example|sample|template|dist))\Z|\.\w[^/]*/.*\.json[c5]?\Z)")
_CI = regex(r"\.(?:github/workflows/|circleci/|gitlab-ci|travis)")
_WORD = regex(r"\w+")
_INCIDENTAL = regex(
    r"(?i)(?:^|/)(?:_*(?:tests?|fixtures?|mocks?|snapshots?)_*|test[-_]?data|e2e|evals|playgrounds?|examples?|samples?|"
    r"templates?(?:-[^/]*)?|_?vendor|extern(?:al)?|xlib|third[-_]party|node_modules|"
    r"seeds|scaffolds?|skeletons?|boilerplates?|[^/]*\d{4}-\d\d-\d\d[^/]*)/"
    r"|(?:^|/)test_(?=[^/]*\Z)|[._-](?:test|spec)\.\w+\Z"
)


class Outcome(NamedTuple):
    """What is so of a mention, wherever in its document it stands. With no rule, it passes."""

    file: str = ""  # What it cites, or cited.
    rule: str = ""
    message: str = ""
    hint: str = ""
    replacements: Sequence[str] = ()  # Best first.
    is_certain: bool = False
    details: Sequence[str] = ()
    is_uncommitted: bool = False
    state: str = ""
    removed_in: str | None = None  # The commit. Empty if the removal has not been committed.


def checked_at(document: str, around: Surroundings, start: int, text: str, target: str, outcome: Outcome) -> Checked:
    """`text` stands at `start`, and is what a repair replaces."""
    line, column = around.position(start)
    place = Reference(Kind.CODE, target, line, column, len(text), line, column + len(text))
    checked = Checked(document, place, target=Location(outcome.file, WHOLE_FILE) if outcome.file else None)
    if not outcome.rule:
        return checked
    is_plain = around.text.startswith(text, start)  # In a notebook, it may be spelt with escapes.
    fixes = [
        Fix(new, (*_link_text(around, start, text, new), Edit(line, column, len(text), new)))
        for new in (outcome.replacements[:5] if is_plain else ())
    ]
    return checked.noting(with_fixes(finding_of(document, place, outcome), fixes, outcome.is_certain))


def _link_text(around: Surroundings, start: int, old: str, new: str) -> list[Edit]:
    """Where the path ends a URL, the link's text repeats the end of it."""
    link = old[0] == "/" and _LINK_BEFORE.search(around.text, max(start - 400, 0), start)
    if not link:
        return []
    shown, base = link[1].strip("/"), old.removesuffix(link[1].strip("/"))
    text = (
        new.removeprefix(base) if "/" in shown and new.startswith(base) else new[1:] if "/" in shown else name_of(new)
    )
    return [Edit(*around.position(link.start(1) + link[1].index(shown)), len(shown), text)]


def finding_of(document: str, place: Reference, outcome: Outcome) -> Finding:
    return finding_at(document, place, outcome.rule, outcome.message, outcome.hint)._replace(
        source=outcome.file, details=tuple(outcome.details), is_uncommitted=outcome.is_uncommitted, state=outcome.state
    )


def with_fixes(finding: Finding, fixes: Sequence[Fix], is_certain: bool) -> Finding:
    if is_certain and len(fixes) == 1:
        return finding._replace(fix=fixes[0], hint=f"Run `citecheck --fix` to write {fixes[0].replacement}")
    return finding._replace(candidates=tuple(fixes))


def is_incidental(path: str) -> bool:
    return bool(_INCIDENTAL.search(path))


def meant_by(document: str, files: Iterable[str], written: str = "") -> list[str]:
    """Less tests, examples, templates and dated output. They are like the files of users, of which a manual speaks."""

    def is_meant(path: str) -> bool:
        part = _INCIDENTAL.search(path)
        if not part or part[0].strip("/") in written:
            return True
        return f"{folder_of(document)}/".startswith(path[: part.end()].rpartition("/")[0] + "/")

    return list(filter(is_meant, files))


def may_mean(document: str, home: str) -> bool:
    """Whether a name that this file had is one that the document would have from it."""
    if _SETS_ANOTHERS.search(home):
        return False
    # A manual does not speak of the project's own CI, even where its reader is to use the same names.
    return not (_CI.match(home) and IN_A_MANUAL.search(document)) or bool(FOR_CONTRIBUTORS.search(document))


def written_before(then: str, now: str, text: str, offsets: Sequence[int]) -> Sequence[int]:
    """Of a mention's places, as many as an earlier version of the document had, and the likeliest to be those."""

    def words(document: str, at: int) -> set[str]:
        before, after = document[max(at - 80, 0) : at], document[at : at + len(text) + 80]
        return set(_WORD.findall(before.rpartition("\n\n")[2] + after.partition("\n\n")[0]))

    if not 0 < (count := then.count(text)) < min(now.count(text), len(offsets)):
        return offsets
    earlier = [words(then, found.start()) for found in re.finditer(re.escape(text), then)][:50]

    def likeness(at: int) -> float:
        ours = words(now, at)
        return max(len(ours & other) / len(ours | other) for other in earlier)

    return sorted(sorted(offsets, key=likeness, reverse=True)[:count])
