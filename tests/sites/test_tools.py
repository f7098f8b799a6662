"""A link that fails on GitHub may be written for the documentation tool of the project's language."""

import pytest

from tests.sites.support import expect, problems

MIX = 'deps: [{:ex_doc, "~> 0.30"}], docs: [extras: ["README.md", "guides/a.md", "guides/more/Slow Firing.md"]]\n'
HEADINGS = "# Set up, slowly\n"

# The files that show the tool, other files, the document, and what becomes of each link.
TOOLS = {
    "ExDoc": (
        {"mix.exs": MIX},
        {"guides/more/Slow Firing.md": HEADINGS, "notes/unlisted.md": ""},
        "guides/a.md",
        {
            "slow-firing.html": "ok",
            "Slow%20Firing.md#set-up-slowly": "ok",
            "slow-firing.html#gone": "missing-anchor",
            "`Kiln.fire/2`": "unchecked",
            "`c:Kiln.cool/1`": "unchecked",
            "Kiln.Glaze.html#mix/1": "unchecked",
            "fast-firing.html": "missing-file",
            "unlisted.md": "missing-file",
        },
    ),
    "Documenter": (
        {"docs/make.jl": "makedocs()\n"},
        {"docs/src/b.md": HEADINGS, "docs/src/tour.jl": "", "docs/.gitignore": "src/copied.md\n"},
        "docs/src/a.md",
        {
            "@ref": "unchecked",
            "../b": "unchecked",
            "@fer": "missing-file",
            "tour.md": "unchecked",
            "copied.md": "unchecked",
            "b.md#Set-up,-slowly": "unchecked",
            "b.md#Kiln.fire": "unchecked",
            "b.md#gone": "missing-anchor",
            "gone.md": "missing-file",
        },
    ),
    "Doxygen": (
        {"doc/Doxyfile": ""},
        {"doc/b.md": "# Set up {#setup}\n", "doc/pictures/kiln.png": ""},
        "doc/a.md",
        {
            "doc/b.md": "ok",
            "b.md#setup": "ok",
            "kiln.png": "unchecked",
            "modules.html": "unchecked",
            "/kiln/group__doors.html": "unchecked",
            "/kiln/doors.html": "missing-file",
            "#Kiln::fire": "unchecked",
            "b.md#setu": "missing-anchor",
            "b.md#set--up-setup": "missing-anchor",
            "doc/gone.md": "missing-file",
        },
    ),
    "Terraform": (
        {"docs/data-sources/kilns.md": ""},
        {"docs/resources/kiln.md": "# Kiln\n\n* `heat` - Degrees.\n"},
        "docs/resources/a.md",
        {
            "kiln": "ok",
            "kiln.html#heat": "ok",
            "/providers/pots/pots/latest/docs": "unchecked",
            "kiln#cold": "missing-anchor",
            "gone": "missing-file",
        },
    ),
    "Writerside": (
        {"docs/writerside.cfg": ""},
        {
            "docs/topics/more/b.md": '# Set up {id="start"}\n## Cool {id = end}\n',
            "docs/images/kiln.png": "",
            "other/c.md": "",
        },
        "docs/topics/a.md",
        {"b.md#start": "ok", "b.md#end": "ok", "kiln.png": "ok", "b.md#gone": "missing-anchor", "c.md": "missing-file"},
    ),
    "RDoc": (
        {".rdoc_options": ""},
        {"doc/b.md": HEADINGS},
        "doc/a.md",
        {
            "b_md.html": "ok",
            "Kiln.html": "unchecked",
            "b.md#label-Set+up,+slowly": "unchecked",
            "b.md#label-Gone": "missing-anchor",
            "gone_md.html": "missing-file",
        },
    ),
    "YARD": (
        {".yardopts": ""},
        {"doc/b.md": HEADINGS},
        "doc/a.md",
        {"file.b.html": "ok", "Kiln.html": "unchecked", "b.md#Set_up__slowly": "unchecked", "b.html": "missing-file"},
    ),
    "Doxygen in another folder": (
        {"docs/settings/Doxyfile": "INPUT = include \\\n  book/chapters\n"},
        {"book/images/kiln.png": ""},
        "book/chapters/a.md",
        {"kiln.png": "unchecked", "gone.png": "missing-file"},
    ),
    "Docusaurus elsewhere": (
        {"docs/api/_category_.json": "{}"},
        {"docs/guide/b.md": "# Set up {#start}\n"},
        "docs/api/a.md",
        {
            "../guide/b#start": "ok",
            "guide/b.md": "ok",
            "/img/kiln.png": "unchecked",
            "../guide/b#gone": "missing-anchor",
            "../guide/gone": "missing-file",
        },
    ),
}


@pytest.mark.parametrize(("signs", "files", "document", "links"), TOOLS.values(), ids=TOOLS)
def test_links_are_read_as_the_tool_does_only_while_it_is_there(repo, signs, files, document, links):
    expect(repo.write(signs | files), document, links)
    repo.git("rm", "-q", *signs)
    assert len(repo.rules(document)) == len(links)  # From the cache of the run before.


@pytest.mark.parametrize(("signs", "files", "document", "links"), TOOLS.values(), ids=TOOLS)
def test_the_settings_can_hold_a_folder_to_the_rules_of_github(folder, signs, files, document, links):
    text = "".join(f"[a]({link})\n\n" for link in links)
    folder.write(signs | files | {document: text, "citecheck.toml": '[sites]\n"." = "github"\n'})
    assert len(folder.rules(document)) == len(links)


def test_docc_finds_an_image_anywhere_in_its_catalogue(folder):
    folder.write({"Kiln.docc/Resources/door~dark@2x.png": "", "Kiln.docc/Images/lid.svg": "", "art/outside.png": ""})
    links = {"door.png": "ok", "lid": "ok", "/documentation/kiln": "unchecked", "outside.png": "missing-file"}
    expect(folder, "Kiln.docc/Articles/a.md", links, template="![a]({})")


def test_a_maven_site_has_pages_that_no_markdown_accounts_for(folder):
    folder.write({"src/site/markdown/b.md": HEADINGS, "src/site/resources/images/kiln.png": ""})
    links = {"b.html": "ok", "images/kiln.png": "ok", "apidocs/index.html": "unchecked", "gone.md": "missing-file"}
    expect(folder, "src/site/markdown/a.md", links | {"b.html#gone": "missing-anchor"})
    folder.write({"src/site/apt/examples/old.apt.vm": ""})
    expect(folder, "src/site/markdown/examples/a.md", {"old.html": "unchecked", "gone.html": "missing-file"})


def test_the_directives_of_paradox_name_classes(folder):
    links = {"org.kiln.Door": "unchecked", "#12": "unchecked", "gone.md": "missing-file"}
    expect(folder, "src/main/paradox/a.md", links, template="@apidoc[a]({})")
    expect(folder, "essays/paradox/a.md", {"org.kiln.Door": "missing-file"})


def test_a_tool_speaks_only_for_its_own_documents(folder):
    signs = {"mix.exs": MIX, "docs/make.jl": "", "Doxyfile": "# notes\nINPUT = src\n"}
    folder.write(signs | {"notes/a.md": "[a](@ref) [b](`Kiln.fire/2`) [c](modules.html)\n"})
    assert folder.rules() == ["missing-file"] * 3


@pytest.mark.parametrize(
    "doxyfile",
    [{"Doxyfile": "OUTPUT_DIRECTORY = notes\nINPUT = src\n"}, {"libs/clay/docs/Doxyfile": "INPUT = notes\n"}],
)
def test_a_doxyfile_speaks_only_for_the_input_of_its_own_project(folder, doxyfile):
    expect(folder.write(doxyfile), "notes/a.md", {"modules.html": "missing-file"})


def test_a_link_that_is_dead_in_the_readme_on_github_does_not_pass(folder):
    folder.write({"mix.exs": MIX, "guides/a.md": ""})
    expect(folder, "README.md", {"old/a.md": "missing-file", "`Kiln.fire/2`": "unchecked"})


def test_an_asset_of_exdoc_is_unchecked_while_some_file_has_its_name(folder):
    folder.write({"mix.exs": MIX + 'assets: %{"art" => "assets"}\n', "art/kiln.png": ""})
    expect(folder, "guides/a.md", {"assets/kiln.png": "unchecked", "assets/gone.png": "missing-file"})


def test_a_readme_keeps_the_anchors_of_github(folder):
    folder.write({"mix.exs": MIX})
    expect(folder, "README.md", {"#set-up--slowly": "missing-anchor"}, head=HEADINGS)
    expect(folder, "guides/a.md", {"#set-up--slowly": "unchecked"}, head=HEADINGS)


def test_a_translation_may_fall_back_on_the_site_that_it_is_laid_over(repo):
    repo.write({"mkdocs.yml": "site_name: Kiln\n", "docs/guide/a.md": "", "docs/b.md": ""})
    expect(repo, "i18n/sv/pages/guide/a.md", {"../b.md": "unchecked", "../gone.md": "missing-file"})
    repo.git("rm", "-q", "mkdocs.yml")
    assert problems(repo) == {"../b.md": "missing-file", "../gone.md": "missing-file"}


def test_a_placeholder_is_no_fault_while_something_fills_it_in(repo):
    repo.write({"stage.py": 'text = text.replace("ORIGINAL_PAGE", address)\n'})
    links = {"ORIGINAL_PAGE": "unchecked", "YOUR_URL": "missing-file", "@API_URL@/Kiln.html": "unchecked"}
    expect(repo, "notice.md", links)
    assert problems(repo.write({"stage.py": "pass\n"}))["ORIGINAL_PAGE"] == "missing-file"


@pytest.mark.parametrize("sign", ["doxygen.css", "element-list", "scripts/pages.json", "js/jazzy.js"])
def test_a_generated_reference_is_skipped_unless_it_is_asked_for(repo, sign):
    page = '<a href="gone.html">a</a>\n'
    repo.commit({"docs/api/index.html": page, "docs/api/notes.md": "[a](lost.md)\n", "docs/about.html": page})
    assert len(repo.rules()) == 3
    repo.commit({f"docs/api/{sign}": ""})
    assert [finding["path"] for finding in repo.report("--no-gate")["findings"]] == [
        "docs/about.html",
        "docs/api/notes.md",
    ]
    assert [item["path"] for item in repo.report("--no-gate")["skipped"]] == ["docs/api/"]
    assert len(repo.rules("docs/api")) == 2
    assert len(repo.write({"citecheck.toml": 'exclude = ["!docs/api/"]\n'}).rules()) == 3


def test_so_may_a_translation_for_hugo_whose_configuration_is_elsewhere(folder):
    folder.write({"docs/a.md": "", "docs/img/kiln.png": "", "docs-locale/sv-se/_index.md": ""})
    expect(folder, "docs-locale/sv-se/a.md", {"img/kiln.png": "unchecked", "img/gone.png": "missing-file"})
