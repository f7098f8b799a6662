"""When a whole class of links leads to no file, suspect our reading of their site before their authors.

That does not hold for anchors, which translations really do break by the hundred.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from citecheck.cache.similar import MAX_CHOICES
from citecheck.checking.summary import Summary, shape_of
from citecheck.core.checked import Checked, Unknown, Verdict
from citecheck.core.model import finding_at
from citecheck.core.paths import below, folder_of, name_of, stem
from citecheck.project import Project
from citecheck.sites.reading import chosen_sites

_FEWEST = 10
_SHORTEST_TYPO = 5  # Shorter names are all within two letters of one another.
_DOUBT = Unknown("most links of its shape in its folder lead to no file, so its site may be misread")

Position = tuple[str, int, int]
_Class = tuple[str, str]  # A top folder, and a shape.


def misread_links(
    project: Project, summaries: Mapping[str, Summary], others_in: Callable[[set[str]], Iterable[Summary]]
) -> dict[Position, Checked]:
    """The verdicts that take the place of theirs. `others_in` gives the documents out of scope in some top folders."""
    every = list(summaries.values())
    if project.scope and (folders := {folder for folder, _ in _failing(every)}):
        every += others_in(folders)
    revised: dict[Position, Checked] = {}
    for (folder, shape), failing in _failing(every).items():
        if len(failing) < _FEWEST:
            continue
        total = sum(summary.shapes.get(shape, 0) for summary in every if top_folder(summary.path) == folder)
        if 2 * len(failing) >= total:
            links = sorted(_without_typos(project, _never_there(project, failing)), key=lambda one: one.position)
            if len(links) >= _FEWEST and 2 * len(links) >= total:
                revised |= {checked.position: _unchecked(checked) for checked in links}
                revised[links[0].position] = _warning(revised[links[0].position], folder, len(links), total)
    return revised


def top_folder(document: str) -> str:
    return document.partition("/")[0] if "/" in document else ""


def _failing(summaries: Iterable[Summary]) -> dict[_Class, list[Checked]]:
    found: dict[_Class, list[Checked]] = {}
    for summary in summaries:
        for checked in summary.notable:
            is_missing = any(one.rule == "missing-file" and one.severity == "error" for one in checked.findings)
            if is_missing and (shape := shape_of(checked)):
                found.setdefault((top_folder(summary.path), shape), []).append(checked)
    return found


def _never_there(project: Project, links: Collection[Checked]) -> list[Checked]:
    """Less those whose files were deleted, were left out of the commit, or are held to GitHub's rules."""
    from citecheck.history.renames import renames_in

    chosen = {project.snapshot.frame.join("", folder) or "": name for folder, name in chosen_sites(project).items()}
    gone: set[tuple[str, ...]] = set()
    earlier_folders: dict[str, list[str]] = {}
    if renames := renames_in(project):
        documents = {name_of(checked.document) for checked in links}
        wanted = {"".join(_last_names(checked)[:-1]) for checked in links}
        for folder, names in _by_folder(renames.vanished()).items():
            for name in documents.intersection(names):
                earlier_folders.setdefault(name, []).append(folder)
            above = folder.split("/") if folder else []
            gone.update(tuple(above[max(end - 2, 0) : end]) for end in range(1, len(above) + 1))
            gone.update([(*above[-1:], stem(name)) for name in names] if name_of(folder) in wanted else ())

    def is_doubtful(checked: Checked) -> bool:
        folder = max((one for one in chosen if below(checked.document, one)), key=len, default=None)
        if folder is not None and chosen[folder] == "github":
            return False
        if checked.target and project.snapshot.why_absent(checked.target.path) == "untracked":
            return False
        written = checked.reference.target.partition("#")[0].partition("?")[0]
        # The document may have been moved away from them.
        then = (project.snapshot.frame.join(old, written) for old in earlier_folders.get(name_of(checked.document), ()))
        if any(path and any(map(project.snapshot.exists, (path, f"{path}.md"))) for path in then):
            return False
        return _last_names(checked) not in gone

    return list(filter(is_doubtful, links))


def _without_typos(project: Project, links: Collection[Checked]) -> list[Checked]:
    """A link that misses a name in its folder by a letter or two was read rightly, and is misspelt."""
    names: dict[str, list[str]] = {}  # By the name of their folder.
    for folder, inside in _by_folder((*project.snapshot.entries, *project.snapshot.folders)).items():
        names.setdefault(name_of(folder), []).extend(inside)
    asked: dict[str, set[str]] = {}
    for *above, written in map(_last_names, links):
        asked.setdefault("".join(above), set()).add(written)
    typos = set()
    for folder, each in asked.items():
        # Every commit asks this again, and seldom of other names.
        lists = sorted(each), sorted(names.get(folder, ()))
        found = project.cache.memo(("typos", *lists[0], "", *lists[1]), partial(_typos_among, *lists))
        typos |= {(folder, written) for written in found}
    return [checked for checked in links if ("", *_last_names(checked))[-2:] not in typos]


def _typos_among(written: Iterable[str], files: Iterable[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    beside = list({_unnumbered(stem(file)) for file in files})

    def is_typo(name: str) -> bool:
        if len(name) < _SHORTEST_TYPO or len(beside) > MAX_CHOICES:
            return False
        nearest = process.extractOne(name, beside, scorer=Levenshtein.distance, score_cutoff=2)
        return nearest is not None and nearest[0] != name

    return [one for one in written if is_typo(_unnumbered(one))]


def _by_folder(paths: Iterable[str]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for path in paths:
        folder, _, name = path.rpartition("/")
        names.setdefault(folder, []).append(name)
    return names


def _unnumbered(name: str) -> str:
    """`part7` is no misspelling of `part1`, and a generator may change the case."""
    return "".join(letter for letter in name.lower() if not letter.isdigit())


def _last_names(checked: Checked) -> tuple[str, ...]:
    """The folder and the name of what it leads to, which a route and its page have in common."""
    written = checked.reference.target.partition("#")[0].partition("?")[0]
    path = checked.target.path if checked.target else f"{folder_of(checked.document)}/{written}"
    *folders, name = [part for part in path.split("/") if part.strip(".")] or [""]
    return (*folders[-1:], stem(name))


def _unchecked(checked: Checked) -> Checked:
    return checked._replace(verdict=Verdict.UNCHECKED, findings=(), doubts=(_DOUBT,), lacks_advice=False)


def _warning(first: Checked, folder: str, count: int, total: int) -> Checked:
    where = f"under {folder}/" if folder else "at the top of the project"
    message = f"{count} of the {total} links like this one {where} lead to no file, and never did. They are unchecked."
    hint = (
        f'If a generator builds these pages, name it, as in `sites = {{"{folder or "."}" = "mkdocs"}}`. '
        'If the links really are broken, write "github" there.'
    )
    return first.noting(finding_at(first.document, first.reference, "misread-links", message, hint))
