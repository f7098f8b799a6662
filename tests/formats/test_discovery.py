import citecheck

DOCUMENTS = [
    *("a.md", "a.MARKDOWN", "a.mdx", "a.rst", "B.RST", "a.html", "a.htm", "a.ipynb", "NOTES.txt", "data/README.txt"),
    *("docs/licensing.txt", "manual/index.txt", "manual/templates/constraints.txt"),
]
NOT_DOCUMENTS = [
    *("listing/output.txt", "build-log.txt"),
    *("requirements.txt", "dev-requirements.txt", "requirements/test.txt", "src/CMakeLists.txt", "LICENSE.txt"),
    *(
        "LICENSE-MIT.txt",
        "COPYING.txt",
        "robots.txt",
        "tests/input.txt",
        "a.egg-info/SOURCES.txt",
        ".spelling/words.txt",
    ),
    *("app/templates/a.html", "_layouts/a.html", "src/a.component.html", "docs/_templates/class.rst", "manual/conf.py"),
]


def scanned(folder):
    return sorted(tally.path for tally in citecheck.check(folder.path, gate=False).documents)


def test_the_default_choice(folder):
    assert scanned(folder.write(dict.fromkeys(DOCUMENTS + NOT_DOCUMENTS, ""))) == sorted(DOCUMENTS)


def test_include_has_no_exceptions(folder):
    folder.write({"citecheck.toml": 'include = ["*.txt"]', "requirements.txt": "", "a.md": ""})
    assert scanned(folder) == ["requirements.txt"]


def test_binary_data_named_txt_is_skipped_and_not_an_error(folder):
    report = citecheck.check(folder.write({"a.md": "", "dump.txt": b"\0\0\1\2\3"}).path, gate=False)
    assert (report.findings, [tuple(item) for item in report.skipped]) == ((), [("dump.txt", "data, not text")])


def test_a_file_that_is_asked_for_and_left_out_says_why(folder):
    folder.write({"a.md": "", "data/sources.txt": "https://example.com/"})
    report = citecheck.check([folder.path / "a.md", folder.path / "data/sources.txt"], gate=False)
    assert [(path, "`include`" in reason) for path, reason in report.skipped] == [("data/sources.txt", True)]
