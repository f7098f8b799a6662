"""Which documents describe the past. Their line numbers, paths and names were right on their own day."""

from citecheck.config.settings import Settings
from citecheck.core.lazy import regex

_CHANGES = r"change[-_]?logs?|changes|rel(?:ease)?[-_]?notes|whats[-_]?new"
_VERSION = r"[-_.]?v?\d[\w.-]*"
# Only what is history beyond doubt. `migrations.md` and `database-migration.md` are usually a living manual.
_MIGRATION = r"migration|migrating|upgrade|upgrading"
_BUILT_IN = regex(
    rf"""(?ix) (?:^|/) (?:
        (?:{_CHANGES}|history|news|releases) (?:[-_.][\d.vx]*)? (?:\.\w+)? \Z
      | changelog [^/]* \Z
      | (?:\.?(?:{_CHANGES})|changelog\.d|\.changesets?|\.chloggen|news(?:\.d|fragments)|upcoming[-_]changes) /
      | (?:releases|news|upgrades|migrate) / (?:{_VERSION}) (?:/|\Z)
      | (?:v?\d[\w.]*[-_](?:to[-_]v?\d[\w.]*[-_])?)? (?:{_MIGRATION}|migrate(?=[-_](?:to|from)))
        (?:[-_](?:guides?|notes))? (?:{_VERSION}|[-_](?:to|from)[-_][\w.-]+?)? (?:\.\w+\Z|(?<!upgrade)/)
      | _posts /
      | (?:v?\d[\w.]*[-_]announcement|announcing[-_][\w-]*?v?\d[\w.-]*?) \.\w+ \Z
      | (?:posts|news(?:letters?)?|meetings?|meeting[-_]notes|minutes) / (?:[^/]+/)? (?:19|20)\d\d
        (?:[-_/]\d\d|[/.]|[-_](?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))
      | blog / (?!(?:readme|_?index|agents|claude)\.)
      | versioned_docs / | docusaurus-plugin-content-docs[^/]* / version-\d
    )"""
)
# Every match has one of these. Most paths have none, and so the hook is spared compiling the pattern.
_TELLING_WORDS = "announc blog change chloggen history meeting migrat minutes new posts rel upgrad version".split()
# A package, a command or an agent's skill may be called `changelog`, `migration` or `blog`.
_LIVING = regex(
    r"""(?ix) (?:^|/) (?:
        (?:agents|claude|gemini|skill|contributing) \.md \Z
      | \.\w+ / (?:agents|commands|instructions|prompts|rules|skills) /
      | (?:\.changesets?|changelog\.d|(?:db|src)/[^/]+) / readme \.\w+ \Z
      | (?:cli|commands) / upgrade \.\w+ \Z
    )"""
)
_PACKAGE = regex(r"(?:^|/)(?:apps|cmd|crates|examples|internal|packages|pkg|services|tools)/[^/]+(?=/)")


def is_frozen(settings: Settings, document: str) -> bool:
    verdict = settings.frozen.verdict(document)
    return _is_history(document) if verdict is None else verdict


def _is_history(document: str) -> bool:
    name = document.lower()
    if not (any(word in name for word in _TELLING_WORDS) and _BUILT_IN.search(document)):
        return False
    return not _LIVING.search(document) and _BUILT_IN.search(_PACKAGE.sub("", document)) is not None
