"""Has each cited passage stayed, moved or changed since it was cited?"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple

from citecheck.citations.lines.baselines import Baseline
from citecheck.citations.lines.elsewhere import find_elsewhere
from citecheck.citations.lines.measure import Measure, Measurer, Then, diff
from citecheck.citations.lines.moves import Moves
from citecheck.citations.links.cited import Cited, Position
from citecheck.code.index.present import present_in
from citecheck.code.passages.hidden import is_hidden
from citecheck.code.passages.passage import Passage, digest, redacted_passage
from citecheck.code.snippets import significant, snippet_of
from citecheck.core.checked import Doubt, Unknown
from citecheck.core.errors import NotFetchedError, UnreadableError
from citecheck.core.location import Location, lines_at
from citecheck.core.mention import Mention
from citecheck.core.paths import extension
from citecheck.core.progress import advance
from citecheck.formats.documents import surroundings_of
from citecheck.history.past import CUT_OFF, JOURNAL, UNCOMMITTED, Origin, Past
from citecheck.history.rewrites import rewrites_of
from citecheck.project import Project
from citecheck.repo.languages import is_source
from citecheck.stores.schemas import Pin
from citecheck.web.redact import REDACTED

_NO_HISTORY = Unknown("it has no pin, and the history that would show what it cited is not here", Doubt.NO_HISTORY)
_NOT_THERE = Unknown("it was not there when it was cited; `citecheck accept` pins it")


class Drift(NamedTuple):
    status: Literal["intact", "moved", "changed", "unknown"]
    locations: Sequence[Location] = ()  # Where the passage, or what became of it, is now.
    diff: Sequence[str] = ()
    state: str = ""
    resembles: bool = True  # False if the text at `locations` is only in the passage's old place, and not like it.
    doubt: Unknown | None = None
    then: Then | None = None  # What it was compared with.
    rivals: Sequence[Location] | None = None  # Set if history can be read in two ways: where else it may belong.
    is_slight: bool = False  # A long passage, most of which is as it was.
    renamed: Sequence[str] = ()  # The old name and the new, if that is all that changed.
    was_blank: bool = False  # It cited only blank lines, so nothing shows what it meant.

    @property
    def is_stale(self) -> bool:
        return self.status in ("moved", "changed")


class Watched(NamedTuple):
    cited: Cited
    baseline: Baseline
    path: str | None  # Where the cited file is now, if anywhere.
    earlier_paths: Iterable[str]  # Where else it may have been when it was cited. Read only if need be.


class _Account(NamedTuple):
    """What became of a passage in its own file, by one account of what was cited."""

    subject: Watched
    drift: Drift
    probe: Sequence[str] = ()
    probe_offset: int = 0


class DriftFinder:
    def __init__(self, project: Project, past: Past) -> None:
        self._project, self._measurer, self._moves = project, Measurer(project, past), Moves(project, past)
        self._past = past

    def find(self, subjects: Sequence[Watched]) -> Mapping[Position, Drift]:
        accounts: list[_Account] = []
        subjects = sorted(subjects, key=lambda subject: subject.path or "")
        for count, subject in enumerate(subjects):
            advance("comparing citation", count, len(subjects))
            with self._project.about(subject.cited.document):
                accounts += [self._in_its_file(subject, *one) for one in _accounts(subject.baseline)]
        drifts: dict[Position, list[Drift]] = {}
        for account, drift in zip(accounts, self._in_other_files(accounts), strict=True):
            drifts.setdefault(account.subject.cited.position, []).append(drift)
        return {subject.cited.position: self._weigh(subject, drifts[subject.cited.position]) for subject in subjects}

    def _in_its_file(self, subject: Watched, pin: Pin | None, origin: Origin) -> _Account:
        if not pin and origin.commit in (UNCOMMITTED, CUT_OFF):
            return _Account(subject, Drift("intact") if origin.commit == UNCOMMITTED else _unknown(_NO_HISTORY))
        try:
            for path in [origin.path] if origin.path else chain([subject.cited.path], subject.earlier_paths):
                then = Then(pin, origin.commit, pin["path"] if pin else path)
                measure = self._measurer.measure(subject.cited, then, subject.path)
                if measure.status != "no file":
                    return _Account(subject, self._drift(subject, then, measure), measure.probe, measure.probe_offset)
        except NotFetchedError:
            return _Account(subject, _unknown(_NO_HISTORY))
        except UnreadableError as error:
            return _Account(subject, _unknown(Unknown(f"the cited file {error}")))
        return _Account(subject, _unknown(_NOT_THERE))

    def _drift(self, subject: Watched, then: Then, measure: Measure) -> Drift:
        if measure.status == "no file" or measure.status == "no passage":
            return _unknown(_NOT_THERE)
        path, (_, line, column), selector = subject.path, subject.cited.position, subject.cited.selector
        if measure.was_blank:
            here = [Location(path, selector)] if path else []
            return Drift("changed", here, state=measure.state, resembles=False, then=then, was_blank=True)
        if measure.old_version:  # Unless the document gives the number, it says only where the number is.
            sides = surroundings_of(self._project, subject.cited.document).sides(line, column, 0, 200)
            if not any(measure.old_version in side for side in sides):
                if selector.kind != "lines" or measure.places[0][0] == selector.first - 1:
                    return Drift("intact", then=then)
                moved_to = _location(subject, path or "", measure.places[0])
                return Drift("moved", [moved_to], state=measure.state, then=then)

        def gone(passage: Passage) -> list[str] | None:
            branches = self._moves.on_each_branch(then, passage)
            is_copy = path and any(moves.led_to_a_copy(then, passage, path, measure.places) for moves in branches)
            return diff(redacted_passage(passage), []) if is_copy else None

        if not measure.is_anchored and (lost := self._from_history(subject, then, (), gone)) is not None:
            return Drift("changed", (), lost, digest([]), False, then=then)
        locations = [_location(subject, path, place) for place in measure.places if path]
        drift = Drift(measure.status, locations, measure.diff, measure.state, measure.resembles, then=then)
        return drift._replace(is_slight=measure.is_slight, renamed=measure.renamed)

    def _in_other_files(self, accounts: Sequence[_Account]) -> list[Drift]:
        """Looks for the passages that have left their files."""
        project = self._project
        snippets = [_as_a_snippet(one) for one in accounts]
        if any(snippets):
            present_in(project).prepare(filter(None, snippets))
        wanted = {}
        for index, (one, snippet) in enumerate(zip(accounts, snippets, strict=True)):
            with project.about(one.subject.cited.document):
                if one.probe and (not snippet or present_in(project).has(snippet)):
                    wanted[index] = one
        drifts = [one.drift for one in accounts]
        probes = [(one.subject.path or one.subject.cited.path, one.probe) for one in wanted.values()]
        documents = [one.subject.cited.document for one in wanted.values()]
        with project.inputs.searching(zip(documents, (extension(path) for path, _ in probes), strict=True)):
            found = find_elsewhere(project, probes)
        for index, document, hits in zip(wanted, documents, found, strict=True):
            if hits:
                with project.about(document):
                    drifts[index] = self._moved_to(wanted[index], hits[:20])
        return drifts

    def _moved_to(self, account: _Account, hits: Sequence[tuple[str, int]]) -> Drift:
        subject, drift, probe, offset = account
        then = drift.then
        assert then

        def search(passage: Passage) -> list[tuple[str, int, int]]:
            places = [(path, at + offset) for path, at in hits]
            for moves in self._moves.on_each_branch(then, passage):
                places = moves.destinations(then, passage, probe, subject.path, places)
            return [(path, at, at + len(passage.text)) for path, at in places]

        places = self._from_history(subject, then, [path for path, _ in hits], search)
        locations = [_location(subject, path, place) for path, *place in places or ()]
        return Drift("moved", locations, state=digest(probe), then=then) if locations else drift

    def _from_history(
        self, subject: Watched, then: Then, others: Sequence[str], search: Callable[[Passage], Any]
    ) -> Any:
        def compute() -> Any:
            passage = self._measurer.passage(subject.cited, then)
            return passage and search(passage)

        paths = [subject.path, *others] if subject.path else others
        key = ("move", repr(then), str(subject.cited.selector), rewrites_of(self._project).stamp)
        return self._past.searched(then.path, paths, key, compute)

    def _weigh(self, subject: Watched, drifts: Sequence[Drift]) -> Drift:
        """One verdict from the accounts that `_accounts` gives. It fails wherever a fresh clone's would."""
        (_, origin, noted), first, last = subject.baseline, drifts[0], drifts[-1]
        is_split = origin.rival is not None and _outcome(drifts[1]) != _outcome(first)
        if noted and noted.rival is not None:
            # A guess is no ground for a repair. Its rivals, or else history, must lead to the same place.
            others = drifts[1:-1] if _noted_rival(subject.baseline) else [first]
            is_split = is_split or any(_outcome(other) != _outcome(last) for other in others)
        # The journal and the reflog know more than history does, unless they are in doubt themselves.
        if noted and last.is_stale and (noted.rival is None or not is_split):
            return last
        is_contradicted = any(one.status != "unknown" and _outcome(one) != _outcome(first) for one in drifts[1:])
        if first.status == "unknown" or not is_contradicted or not (first.is_stale or is_split):
            return first
        here = Location(subject.path or subject.cited.path, subject.cited.selector)
        stale = next(one for one in drifts if one.is_stale)
        rivals = [place for one in drifts if one.status == "moved" for place in one.locations]
        return Drift("changed", [here], stale.diff, stale.state, then=stale.then, rivals=list(dict.fromkeys(rivals)))


def _accounts(baseline: Baseline) -> list[tuple[Pin | None, Origin]]:
    """In order: the pin or history, its rival, the rival of what was noted, and what was noted."""
    pin, origin, noted = baseline
    rival = None if origin.rival is None else Origin(origin.rival)
    return [(pin, origin), *((None, other) for other in (rival, _noted_rival(baseline), noted) if other)]


def _noted_rival(baseline: Baseline) -> Origin | None:
    """The journal marks a guess with UNCOMMITTED as its rival, which is no account of its own."""
    noted = baseline.noted
    if noted is None or noted.rival is None or (noted.commit.startswith(JOURNAL) and noted.rival == UNCOMMITTED):
        return None
    return Origin(noted.rival)


def _as_a_snippet(account: _Account) -> Mention | None:
    """The index of the source can tell at once that no file has a passage, if it is of source and is known in full."""
    probe = account.probe
    if probe and is_source(account.subject.cited.path) and _is_verbatim(probe) and "".join(probe).isascii():
        return snippet_of(significant(probe))
    return None


def _is_verbatim(lines: Sequence[str]) -> bool:
    return not any(REDACTED in line or is_hidden(line) for line in lines)


def _unknown(doubt: Unknown) -> Drift:
    return Drift("unknown", doubt=doubt)


def _outcome(drift: Drift) -> tuple[str, Sequence[Location]]:
    return drift.status, drift.locations if drift.status == "moved" else ()


def _location(subject: Watched, path: str, place: Sequence[int]) -> Location:
    selector = subject.cited.selector
    return Location(path, lines_at(*place) if selector.kind == "lines" else selector)
