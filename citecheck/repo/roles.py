"""What a path is, by its names: vendored, a test, an example, a manual, for contributors, or a record of the past."""

from collections.abc import Iterable

from citecheck.core.lazy import regex
from citecheck.core.paths import folder_of

# The names of folders, as parts of patterns.
_VENDORED = r"node_modules|_?vendor(?:ed)?|third[_-]?party|(?:site|dist)-packages|\.yarn"
TEST_DATA = r"test[-_]?(?:data|files|cases|fixtures|resources)|__(?:snapshots|fixtures|mocks)__|goldens?"
FIXTURES = r"_?fixtures?"
SUITES = r"_?tests?|__tests__|e2e"
TESTS = rf"{TEST_DATA}|{FIXTURES}|{SUITES}"
_EXAMPLES = r"examples?|samples?|playgrounds?|templates?(?:-[^/]*)?|seeds|scaffolds?|skeletons?|boilerplates?"
_MANUALS = r"_?docs?|documentation|versioned_docs|guides?|manual|book|wiki|(?:web)?site|content"

_IN_VENDORED = regex(rf"(?:^|/)(?:{_VENDORED})/")
_README = regex(r"(?i)readme(?:\.\w+)?")
_IN_A_TOOLS_STORE = regex(r"/(?:\.cargo|\.rustup|pkg/mod)/")
_GENERATED = regex(
    r"(?:build|dist|target|htmlcov)/"  # Only at the root: deeper down they are as often a section of a manual.
    r"|(?:.*?/)?(?:\.?venv|\.tox|_build|_site|\.ipynb_checkpoints|\.citecheck)/"
    r"|(?:.*/)?citations/(?:validated-citations\.md|(?:extracted|normalized)-urls\.txt)\Z"
)
_FOR_TESTING = rf"{TESTS}|mocks?|snapshots?|evals"
_TEST_MATERIAL = regex(rf"(?i)(?:^|/)(?:{_FOR_TESTING})/")
_INCIDENTAL = regex(
    rf"(?i)(?:^|/)(?:{_FOR_TESTING}|{_EXAMPLES}|{_VENDORED}|extern(?:al)?|xlib"
    r"|[^/]*\d{4}-\d\d-\d\d[^/]*)/|(?:^|/)test_(?=[^/]*\Z)|[._-](?:test|spec)\.\w+\Z"
)
_BESIDE_THE_PRODUCT = regex(rf"(?:^|/)(?:{TESTS}|{_VENDORED}|examples?|docs?|stubs|typings|\.\w+)/")
_IN_A_MANUAL = regex(rf"(?i)(?:^|/)(?:(?:{_MANUALS})/|llms[\w-]*\.txt\Z)")
_FOR_CONTRIBUTORS = regex(
    r"(?i)(?:^|/)(?:\.\w+/|agents|claude|gemini|contribut|develop|hacking|maintain|releas|architect)"
)
# `CLAUDE.local.md` and `AGENTS-backend.md` are instructions, but `gemini-review.md` is only by or about an agent.
_FOR_AGENTS = regex(
    r"""(?ix) (?:^|/) (?:
        (?:agents?|claude|gemini|skill|copilot-instructions) (?:[-_](?:instructions|guide\w*|rules))? (?:\.[^/]*)? \Z
      | (?-i:AGENTS|CLAUDE|GEMINI) [-_] (?![^/]*(?:analysis|audit|plan|report|review|summary)) [^/]* \Z
      | (?:skills|\.\w+/(?:agents|commands|instructions|prompts|rules|steering)) /
    )"""
)
_FOR_ANY_PROJECT = regex(r"(?i)(?:^|/)skills?[/.]|./\.\w+/")
_FRONT_DOOR = regex(r"(?i)(?:^|/)(?:readme|contributing)(?:[-_.][^/]*)?\Z")
# A sample of the environment and another tool's settings only set names. Whatever reads them may be a dependency.
_SETS_ANOTHERS = regex(r"(?:^|/)(?:\.?env(?:\.(?:example|sample|template|dist))\Z|\.\w[^/]*/.*\.json[c5]?\Z)")
_CI = regex(r"\.(?:github/workflows/|circleci/|gitlab-ci|travis)")

_CHANGES = r"change[-_]?logs?|changes|rel(?:ease)?[-_]?notes|whats[-_]?new"
_VERSION = r"[-_.]?v?\d[\w.-]*"
_CHANGELOG = regex(
    rf"""(?ix) (?:^|/) (?:
        (?:{_CHANGES}|history|news|releases) (?:[-_.][\d.vx]*)? (?:\.\w+)? \Z
      | changelog [^/]* \Z
      | (?:\.?(?:{_CHANGES})|changelog\.d|\.changesets?|\.chloggen|news(?:\.d|fragments)|upcoming[-_]changes) /
      | (?:releases|news|upgrades|migrate) / (?:{_VERSION}) (?:/|\Z)
    )"""
)
# Only what is history beyond doubt. `migrations.md` and `database-migration.md` are usually a living manual.
_OTHER_PAST = regex(
    rf"""(?ix) (?:^|/) (?:
        (?:v?\d[\w.]*[-_](?:to[-_]v?\d[\w.]*[-_])?)?
        (?:migration|migrating|upgrade|upgrading|deprecations?|migrate(?=[-_](?:to|from)))
        (?:[-_](?:guides?|notes))? (?:{_VERSION}|[-_](?:to|from)[-_][\w.-]+?)? (?:\.\w+\Z|(?<!upgrade)/)
      | _posts /
      | (?:v?\d[\w.]*[-_]announcement|announcing[-_][\w-]*?v?\d[\w.-]*?) \.\w+ \Z
      | (?:posts|news(?:letters?)?|meetings?|meeting[-_]notes|minutes) / (?:[^/]+/)? (?:19|20)\d\d
        (?:[-_/]\d\d|[/.]|[-_](?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec))
      | blog / (?!(?:readme|_?index)\.)
      | versioned_docs / | docusaurus-plugin-content-docs[^/]* / version-\d
    )"""
)
# Other names, such as `tasks/` and `specs/`, are as often those of a manual's topics. Only `init` offers those.
_ONLY_RECORDS = (
    r"adrs?|audits|brainstorms|decision[-_](?:records|log)|handoffs|investigations|\.planning|post-?mortems|prds|"
    r"retrospectives|rfcs|spikes|worklogs"
)
# Inside a guide, these name a feature of the product.
_RECORDS = rf"{_ONLY_RECORDS}|archived?|archives|completed|decisions|done|plans|proposals|reports|research|sprints"
DATE = regex(r"(?<![\d.])20\d\d(-?)(?:0\d|1[0-2])\1[0-3]\d(?!\d)")
_IN_RECORDS = regex(rf"(?i)(?:^|/)(?:[\w]+[-_])?(?:{_RECORDS})/")
_IN_ONLY_RECORDS = regex(rf"(?i)(?:^|/)(?:{_ONLY_RECORDS})/")
_TEACHES = regex(
    r"(?i)(?:^|/)(?:(?:[\w-]*[-_])?(?:guides?|manual|handbook|how-?tos?|tutorials?|references?)|api|cli|commands|"
    r"concepts|examples?|runbooks?|src|lib)/"
)
# A package, a folder of code or a command may be called `changelog`, `migration` or `blog`.
_PACKAGE = regex(r"(?:^|/)(?:apps|cmd|crates|examples|internal|packages|pkg|services|tools)/[^/]+(?=/)")
_ONLY_NAMED_SO = regex(
    r"(?i)(?:^|/)(?:(?:\.changesets?|changelog\.d|(?:db|src)/[^/]+)/readme|(?:cli|commands)/upgrade|contributing)\.\w+\Z"
)


def is_vendored(path: str) -> bool:
    """Whether the file is a copy of a dependency."""
    return bool(_IN_VENDORED.search(path))


def is_installed(location: str) -> bool:
    """As `is_vendored`, for an absolute path on any machine."""
    return is_vendored(location) or bool(_IN_A_TOOLS_STORE.search(location))


def vendored_or_generated(path: str) -> str:
    """The outermost folder, or else the file, that nobody in the project writes by hand. Empty if there is none."""
    vendored = _IN_VENDORED.search(path)
    if vendored and _README.fullmatch(path, vendored.end()):  # It says what the project keeps there, and why.
        vendored = None
    ends = [found.end() for found in (vendored, _GENERATED.match(path)) if found]
    return path[: min(ends, default=0)]


def is_incidental(path: str) -> bool:
    """Whether it is a test, an example, a template, dated output or vendored."""
    return bool(_INCIDENTAL.search(path))


def is_test_material(document: str) -> bool:
    """Whether it is among the tests, and not to explain them."""
    return bool(_TEST_MATERIAL.search(document)) and not (_FRONT_DOOR.search(document) or is_in_a_manual(document))


def is_beside_the_product(folder: str) -> bool:
    """Whether a package there is not one that the project's users import."""
    return bool(_BESIDE_THE_PRODUCT.search(f"{folder}/"))


def is_in_a_manual(path: str) -> bool:
    return bool(_IN_A_MANUAL.search(path))


def is_for_contributors(path: str) -> bool:
    return bool(_FOR_CONTRIBUTORS.search(path))


def is_for_agents(path: str) -> bool:
    return bool(_FOR_AGENTS.search(path))


def is_about_this_project(path: str) -> bool:
    """Whether it instructs the agents that work here. A skill or a template is for the projects of its users."""
    return is_for_agents(path) and not (is_incidental(path) or is_in_a_manual(path) or _FOR_ANY_PROJECT.search(path))


def gives_instructions(path: str) -> bool:
    """Whether it is a README, or tells contributors or agents what to do. Those are meant to stay true."""
    return bool(_FRONT_DOOR.search(path)) or is_for_agents(path)


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path)) and describes_the_past(path)


def describes_the_past(path: str) -> bool:
    """As a changelog, a post, a guide to upgrading and the manual of an old version do."""
    path = _PACKAGE.sub("", path)
    is_named_so = _CHANGELOG.search(path) or _OTHER_PAST.search(path)
    return bool(is_named_so) and not (_ONLY_NAMED_SO.search(path) or is_for_agents(path))


def may_be_a_record(path: str) -> bool:
    """Anything but instructions and the pages of a guide or a reference, which are meant to stay true."""
    is_in_a_guide = _TEACHES.search(_PACKAGE.sub("", path)) and not _IN_ONLY_RECORDS.search(path)
    return not (gives_instructions(path) or is_in_a_guide)


def is_filed_as_a_record(path: str) -> bool:
    """By a date in its path, or by a folder such as `plans/`."""
    return bool(DATE.search(path) or _IN_RECORDS.search(_PACKAGE.sub("", path))) and may_be_a_record(path)


def meant_by(document: str, files: Iterable[str], written: str = "") -> list[str]:
    """Less the incidental ones, which are like the files of users, of which a manual speaks."""
    marks = ((path, *incidental_mark(path)) for path in files)
    return [path for path, word, folder in marks if word in written or f"{folder_of(document)}/".startswith(folder)]


def incidental_mark(path: str) -> tuple[str, str]:
    """The word that makes it incidental, and the folder whose documents may mean it. Both are empty if it is not."""
    part = _INCIDENTAL.search(path)
    return (part[0].strip("/"), path[: part.end()].rpartition("/")[0] + "/") if part else ("", "")


def may_mean(document: str, home: str) -> bool:
    """Whether a name that this file had is one that the document would have from it."""
    if _SETS_ANOTHERS.search(home):
        return False
    # A manual does not speak of the project's own CI, even where its reader is to use the same names.
    return not (_CI.match(home) and is_in_a_manual(document)) or is_for_contributors(document)
