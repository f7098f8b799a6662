"""Follow citations back through rebases and reverts, to the commits in which they were typed.

Those operations copy a citation into a new commit without anybody tracking it. To `Origins` it is new there, and so
means whatever its lines then hold. Here the commit that it was copied from counts as one more parent.
"""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import cache, cached_property

from citecheck.cache.store import key_of
from citecheck.code.passages.compare import compare
from citecheck.core.errors import UnreadableError
from citecheck.history.history import History
from citecheck.history.lines.lineage import meaning_of
from citecheck.history.lines.origins import Origins
from citecheck.history.lines.versions import DocumentVersions, Tracking, Version
from citecheck.history.past import CUT_OFF, UNCOMMITTED, Origin
from citecheck.history.rewrites import CopySource, being_applied, reverted_by, rewrites_of


class Originals(Origins):
    def __init__(self, versions: DocumentVersions) -> None:
        super().__init__(versions)
        self._rewrites = rewrites_of(self._project)
        self._restored_from = cache(self._find_restored)

    def corrections(
        self, tracked: Mapping[str, Tracking], introduced: Mapping[str, Sequence[Origin]]
    ) -> dict[str, dict[int, Origin]]:
        """For each document, the occurrences that meant other text than the origins in `introduced` say."""
        if self._project.snapshot.commit or not self._past.history.tips:
            return {}
        versions = {path: self._versions.current(path, tracking) for path, tracking in tracked.items()}
        suspects = {path: tracked[path] for path in tracked if self._may_be_misread(versions[path], introduced[path])}
        found = {}
        for path, origins in self.of_documents(suspects).items():
            typed, applied = dict(enumerate(origins)), self._copied(UNCOMMITTED, versions[path])
            typed |= {index: origin for index, origin in applied.items() if origins[index].commit == UNCOMMITTED}
            found[path] = {
                index: origin
                for index, origin in typed.items()
                if self._differ(versions[path], index, origin, introduced[path][index])
            }
            if found[path]:
                with self._project.about(path):
                    self._rewrites.note_reflog()
        return found

    def _may_be_misread(self, version: Version, origins: Sequence[Origin]) -> bool:
        """Most rebases leave the cited files as they were."""
        past = self._past
        for occurrence, origin in zip(self._versions.occurrences(version), origins, strict=True):
            commit = origin.commit
            with suppress(UnreadableError):
                if sources := self._sources_of(commit):
                    if commit == UNCOMMITTED or self._restored_from(commit):
                        return True
                    path = origin.path or past.file_meant(commit, version.path, occurrence.path)
                    if not path or any(past.version(one.commit, path) != past.version(commit, path) for one in sources):
                        return True
        return False

    def _differ(self, version: Version, index: int, typed: Origin, introduced: Origin) -> bool:
        if typed[:3] == introduced[:3] or typed.commit == CUT_OFF:
            return False
        with suppress(UnreadableError):
            document = self._versions.document(version)
            first, copy = (meaning_of(self._past, document, index, origin) for origin in (typed, introduced))
            if first and first.passage and copy and copy.passage and first.path == copy.path and typed.rival is None:
                return introduced.rival is not None or compare(first.passage, copy.passage.lines).status != "intact"
        return True

    def _copied(self, commit_id: str, version: Version) -> dict[int, Origin]:
        """The origins of the occurrences that the commit took from one of its sources."""
        closest = self._closest(version, self._sources_of(commit_id))
        if not closest:
            return {}
        source, before = closest
        with closing(History(self._project.snapshot, [source.tip])) as history:
            walker = Originals(DocumentVersions(self._project, self._past.along(history)))
            old = walker._at_commit(source.commit, {before}).get(before, {})
        theirs = {origin.commit for origin in old.values()} - {CUT_OFF}
        carried = self._carried(commit_id, version, before, self._versions.match(version, before), old)
        return {index: origin for index, origin in carried.items() if origin.commit in theirs}

    def _closest(self, version: Version, sources: Sequence[CopySource]) -> tuple[CopySource, Version] | None:
        """The source whose document has most nearly these citations, and that document."""
        versions = self._versions
        ours = {occurrence.target for occurrence in versions.occurrences(version)}

        def distance(pair: tuple[CopySource, Version]) -> int:
            return len(ours ^ {occurrence.target for occurrence in versions.occurrences(pair[1])})

        with suppress(UnreadableError):
            blobs = {source: self._past.version(source.commit, version.path) for source in sources}
            pairs = [(source, version._replace(blob=blob)) for source, blob in blobs.items() if blob]
            if sources and not pairs and (renamed := versions.committed(sources[0].commit, version)):
                return sources[0], renamed
            return min(pairs, key=distance, default=None)
        return None

    def _sources_of(self, commit_id: str) -> list[CopySource]:
        if commit_id == UNCOMMITTED:
            return self._being_applied
        if commit_id == CUT_OFF:
            return []
        return self._rewrites.sources_of(commit_id) or self._restored_from(commit_id)

    @cached_property
    def _being_applied(self) -> list[CopySource]:
        return being_applied(self._past.history.git)

    def _find_restored(self, commit_id: str) -> list[CopySource]:
        """A revert brings back what the parent of the reverted commit had."""
        history = self._past.history
        with suppress(UnreadableError):
            if undone := reverted_by(history, commit_id):
                return [CopySource(parent, undone) for parent in history.commit(undone).parents[:1]]
        return []

    def _key(self, commit_id: str) -> str:
        return key_of("originals", commit_id, self._rewrites.stamp)
