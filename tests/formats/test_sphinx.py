import pytest

from citecheck.project import open_project
from citecheck.sites.detect import Sites
from tests.formats.support import notebook, verdicts

USE = ".. _First Run:\n\nUse it\n======\n\n.. glossary::\n\n   Pump\n   valve : part\n      A thing.\n"
INTERSPHINX = 'intersphinx_mapping = {"python": ("https://example.com/", None)}'


@pytest.fixture
def site(repo):
    """Returns the verdicts on a site with this front page."""

    def build(index, config="", files=None):
        pages = {"docs/conf.py": f'project = "Demo"\n{config}\n', "docs/index.rst": index, "docs/guide/use.rst": USE}
        return verdicts(repo.write(pages | (files or {})))

    return build


def test_labels_and_terms(site):
    index = (
        ":ref:`first  run` :ref:`Go <first\nrun>` :ref:`last` :term:`pump` :std:term:`Valve` :term:`hose` :numref:`fig`"
    )
    assert site(index) == dict.fromkeys(["last", "hose", "fig"], "undefined-reference")


def test_pages(site):
    index = ":doc:`guide/use` :doc:`/guide/use` :doc:`../guide/use` :doc:`use` :doc:`guide/use.rst` :doc:`draft`"
    found = site(index, 'exclude_patterns = ["dra*"]', {"docs/draft.rst": ""})
    assert found == dict.fromkeys(["use", "guide/use.rst", "draft"], "missing-file")


def test_toctree(site):
    entries = [
        "self",
        "guide/use",
        "Title <guide/use.rst>",
        "guide/*",
        "Web <https://example.com/>",
        "gone",
        "genindex",
    ]
    index = ".. toctree::\n   :glob:\n\n" + "".join(f"   {entry}\n" for entry in entries)
    assert site(index) == {"gone": "missing-file", "genindex": "unchecked"}


def test_files(site):
    index = ":download:`a </../setup.py>` :download:`b.zip`\n\n"
    index += ".. image:: /img/a.*\n\n.. figure:: b.png\n\n.. include:: c.inc\n"
    found = site(index, files={"setup.py": "", "docs/img/a.svg": ""})
    assert found == dict.fromkeys(["b.zip", "b.png", "c.inc"], "missing-file")


def test_parts_of_included_files(site):
    options = [
        "lines: 1-2",
        "lines: 1,3",
        "pyobject: A.run",
        "pyobject: B",
        "start-after: class A",
        "end-before: # end",
    ]
    index = "".join(f".. literalinclude:: a.py\n   :{option}\n\n" for option in options)
    found = site(index, files={"docs/a.py": "class A:\n    def run(self): ...\n"})
    assert found == {"a.py:3": "missing-lines", "B": "missing-symbol", "# end": "missing-anchor"}


def test_addresses_in_the_built_site(site):
    links = "guide/use.html#use-it guide/use/#first-run guide/use.html#old guide/old.html _static/a.pdf _static/b.pdf"
    links += " ../other/index.html /elsewhere genindex.html guide/use.html#id3"
    index = " ".join(f"`a <{link}>`__" for link in links.split())
    assert site(index, 'html_static_path = ["assets"]', {"docs/assets/a.pdf": ""}) == {
        "guide/use.html#old": "missing-anchor",
        **dict.fromkeys(["guide/old.html", "_static/b.pdf"], "missing-file"),
        **dict.fromkeys(["../other/index.html", "/elsewhere", "genindex.html", "guide/use.html#id3"], "unchecked"),
    }


def test_a_forgotten_underscore_is_explained(site, repo):
    site("`a <Next steps>`_\n\nNext steps\n==========\n")
    assert "write <next steps_>" in repo.run("--no-gate").words


def test_an_included_file_is_part_of_its_page(site):
    files = {
        "docs/parts/links.txt": ".. _home: https://example.com/\n.. _shared-label:\n",
        "docs/parts/body.rst": "own_ home_ nowhere_\n\n.. image:: logo.png\n",
        "docs/logo.png": "",
        "CHANGES.rst": ":ref:`shared-label` :ref:`unheard-of` `licence <COPYING>`_",
        "COPYING": "",
    }
    index = "home_ _`own`\n\n" + "".join(
        f".. include:: {path}\n" for path in ("parts/links.txt", "parts/body.rst", "../CHANGES.rst")
    )
    assert site(index, 'exclude_patterns = ["parts"]', files) == dict.fromkeys(
        ["nowhere", "unheard-of"], "undefined-reference"
    )


def test_files_that_include_each_other(site):
    assert site(".. include:: a.rst\n\nb_", files={"docs/a.rst": ".. include:: index.rst"}) == {
        "b": "undefined-reference"
    }


@pytest.mark.parametrize(("depth", "expected"), [(60, {"b": "undefined-reference"}), (70, {"b": "unchecked"})])
def test_what_lies_below_the_deepest_include_is_unchecked(site, depth, expected):
    files = {f"docs/p{n}.inc": f".. include:: p{n + 1}.inc\n" for n in range(depth)} | {f"docs/p{depth}.inc": ""}
    assert site(".. include:: p0.inc\n\nb_", files=files) == expected


def test_epilog(site):
    config = 'rst_epilog = f"""\n.. |name| replace:: {project}\n.. _home: https://example.com/\n"""'
    assert site("|name| home_ |other|", config) == {"home": "unchecked", "|other|": "undefined-reference"}
    assert site("|other|", 'rst_epilog = open("links.txt").read()') == {"|other|": "unchecked"}


def test_citations_are_shared_between_pages(site):
    assert site("[Knuth]_ [Other]_", files={"docs/refs.rst": ".. [Knuth] Book"}) == {"[Other]": "undefined-reference"}


def test_autosectionlabel(site):
    index, config = ":ref:`Use it` :ref:`guide/use:Use it`", 'extensions = ["sphinx.ext.autosectionlabel"]\n'
    assert set(site(index)) == {"Use it", "guide/use:Use it"}
    assert set(site(index, config)) == {"guide/use:Use it"}
    assert set(site(index, f"{config}autosectionlabel_prefix_document = True")) == {"Use it"}


def test_with_intersphinx_an_unknown_label_is_unchecked_unless_it_is_a_slip(site):
    index = ":ref:`tut-venv` :ref:`frist run` :ref:`first-runs` :doc:`python:tutorial` :doc:`gone` :external:ref:`a`"
    unchecked = dict.fromkeys(["tut-venv", "first-runs", "python:tutorial", "a"], "unchecked")
    assert site(index, INTERSPHINX) == unchecked | {"frist run": "undefined-reference", "gone": "missing-file"}


def test_intersphinx_may_be_confined_to_prefixed_names(site):
    config = f'{INTERSPHINX}\nintersphinx_disabled_reftypes = ["*"]'
    assert site(":ref:`tut-venv` :ref:`python:tut`", config) == {
        "tut-venv": "undefined-reference",
        "python:tut": "unchecked",
    }


def test_what_the_build_makes_is_unchecked(site):
    index = (
        ":func:`os.sep` :issue:`12` :pep:`8` :doc:`api/a` :doc:`autoapi/index` :doc:`made` "
        ":ref:`in-docstring` `x <#a.b>`__\n\n"
        ".. autosummary::\n   :toctree: api\n\n   a\n"
    )
    files = {".gitignore": "made.rst\n", "a.py": '"""\n.. _in-docstring:\n"""'}
    found = site(
        index, 'extensions = ["autoapi.extension"]\nextlinks = {"issue": ("https://example.com/%s", "")}', files
    )
    assert found == dict.fromkeys(
        ["os.sep", "12", "8", "api/a", "autoapi/index", "made", "in-docstring", "#a.b"], "unchecked"
    )


def test_a_generated_page_may_define_any_label(site):
    found = site(":ref:`far-away`\n\n.. toctree::\n\n   made\n", files={".gitignore": "made.rst\n"})
    assert found == {"far-away": "unchecked", "made": "unchecked"}


def test_the_site_of_the_peps_resolves_its_own_role(site):
    files = {"docs/pep-0008.rst": "Names\n=====\n"}
    found = site(":pep:`8#names` :pep:`8#tabs` :pep:`9`", 'html_baseurl = "https://peps.python.org"', files)
    assert found == {"8#tabs": "missing-anchor", "9": "missing-file"}


def test_the_configuration_is_never_run(site, repo):
    assert site(":ref:`gone`", f"open({str(repo.path / 'ran')!r}, 'w')") == {"gone": "undefined-reference"}
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize("config", ["from shared import *", "print 'old'", "a = " + "(" * 500])
def test_a_configuration_that_cannot_be_followed_leaves_labels_unchecked(site, config):
    assert site(":ref:`far-away` :doc:`gone`", config) == {"far-away": "unchecked", "gone": "missing-file"}


def test_only_a_conf_py_of_sphinx_makes_a_site(repo):
    repo.write({"tool/conf.py": "DEBUG = True", "tool/notes.rst": ":ref:`gone`"})
    assert verdicts(repo) == {"gone": "unchecked"}
    assert verdicts(repo.write({"citecheck.toml": '[sites]\ntool = "sphinx"'})) == {"gone": "undefined-reference"}


def test_sources_beside_the_configuration_and_with_another_suffix(repo):
    config = 'source_suffix = {".txt": "restructuredtext"}\nbibtex_bibfiles = ["../refs.bib"]'
    repo.write({"docs/conf.py": config, "docs/source/index.txt": ":doc:`/index` :doc:`gone`"})
    assert verdicts(repo) == {"gone": "missing-file"}
    with open_project([str(repo.path)]) as project:
        assert Sites(project).site_of("docs/source/index.txt").bibliographies() == ["refs.bib"]


class TestMyst:
    @pytest.fixture
    def page(self, site):
        return lambda text, config="", files=None: site(
            "", f'extensions = ["myst_parser"]\n{config}', {"docs/page.md": text} | (files or {})
        )

    def test_roles(self, page):
        text = (
            "(here)=\n# A\n\n{ref}`here` {ref}`a <first run>` {ref}`gone` {doc}`guide/use` {doc}`old` `` {ref}`code` ``"
        )
        assert page(text) == {"gone": "undefined-reference", "old": "missing-file"}

    def test_links_name_files_pages_or_labels(self, page):
        text = (
            "{#mine}\nText [a](guide/use.rst) [b](guide/use) [c](/guide/use.rst#use-it) [d](mine) [](#first%20run) "
            "<project:guide/use.rst> <project:old.md> [e](nothing) [f](#nothing) <inv:python#a> [g](../README.md#top)"
        )
        assert page(text, files={"README.md": ""}) == {
            **dict.fromkeys(["project:old.md", "nothing"], "missing-file"),
            "#nothing": "missing-anchor",
            "inv:python#a": "unchecked",
        }

    def test_heading_anchors_follow_the_setting(self, page):
        text = "# What's new\n\n## It's old\n\n[a](#whats-new) [b](#its-old) [c](#it-s-old)"
        assert page(text, "myst_heading_anchors = 1") == {"#its-old": "missing-anchor"}

    def test_directives(self, page):
        text = (
            "````{note} See [a](a.md)\n:name: tip\n\n[b](b.md)\n```{code-block} text\n[no](no.md)\n```\n````\n\n"
            "::::{tab-set}\n:::{tab-item} One\n[c](c.md) {ref}`tip` {ref}`fig` {term}`Hose` {ref}`old`\n:::\n::::\n\n"
            "```{figure} d.png\n---\nname: fig\n---\nCaption\n```\n\n```{toctree}\n:hidden:\n\nguide/use\ne\n```\n\n"
            "```{eval-rst}\n.. _old:\n\n:doc:`f`\n```\n\n```{glossary}\nValve\n  One.\n\nHose\n  Two.\n```\n\n"
            "~~~\n```{image} no.png\n```\n~~~\n\n% [no](no.md)\n\n% citecheck: ignore\n[no](no.md)\n\n[g](g.md)\n"
        )
        assert page(text) == dict.fromkeys(["a.md", "b.md", "c.md", "d.png", "e", "f", "g.md"], "missing-file")

    def test_a_changelog_that_is_included_may_use_labels(self, page):
        files = {"CHANGELOG.md": "[a](here) [b](docs/page.md) [c](gone.md)"}
        assert page("(here)=\n```{include} ../CHANGELOG.md\n```", files=files) == {"gone.md": "missing-file"}

    def test_markdown_follows_github_where_no_parser_is_configured(self, site):
        assert site("", files={"docs/notes.md": "[a](guide/use)"}) == {"guide/use": "missing-file"}


@pytest.mark.parametrize("extension", ["myst_nb", "nbsphinx"])
def test_notebooks_are_pages(site, extension):
    raw = {"cell_type": "raw", "metadata": {"raw_mimetype": "text/restructuredtext"}, "source": ".. _in-cell:\n\nText"}
    files = {"docs/demo.ipynb": notebook("[a](guide/use.rst#use-it) [b](gone.ipynb)", raw)}
    assert site(":doc:`demo` :ref:`in-cell`", f"extensions = [{extension!r}]", files) == {"gone.ipynb": "missing-file"}


def test_gallery_sources_and_notebooks_kept_as_text(site):
    config = 'extensions = ["nbsphinx"]\nnbsphinx_custom_formats = {".pct.py": f}\n'
    config += 'sphinx_gallery_conf = {"examples_dirs": "../examples", "gallery_dirs": "shown"}'
    files = {
        "examples/about.rst": ".. image:: /shown/a.png",
        "docs/a.ipynb": notebook("[b](b.ipynb)"),
        "docs/b.pct.py": "",
    }
    assert site("", config, files) == {"/shown/a.png": "unchecked"}
