"""Which repairs are made unasked, which need a reader, and which are never offered."""

import pytest

from tests.citations.lines.history import finding, fixed
from tests.citations.mentions.kiln import DELETE, FILES, GLAZE, HEAT, MOVE, edit, rewritten, start

PY, CLI = "pottery/heat.py", "tools/cli.py"
RENAME = edit(PY, "ramp_heat", "raise_heat")
RUN = "Mix it with `tools/glaze.py`.\n"
PROBE = "class Probe:\n    def read_text(self):\n        return self.port.read()\n"


def test_a_name_is_only_a_candidate(repo):
    start(repo, "Call `ramp_heat()`.", RENAME)
    found = finding(repo)
    assert (fixed(repo), found["fix"], found["candidates"]) == ("Call `ramp_heat()`.", None, ["raise_heat"])
    assert "renamed to raise_heat" in found["message"]
    assert "--unsafe-fixes would repair 1 more" in repo.run("--no-gate", "--diff").err
    assert "+Call `raise_heat()`." in repo.run("--no-gate", "--diff", "--unsafe-fixes").out


def test_the_flag_alone_is_refused(repo):
    result = start(repo, RUN).run("--unsafe-fixes")
    assert (result.status, "goes with --fix" in result.err) == (2, True)


def test_an_entry_of_a_tree_is_repaired_though_its_neighbours_change(repo):
    tree = "```\ntools/\n├── cli.py\n└── {}\n```\n"
    grown = tree.replace("└── {}", "├── {}\n└── new.py")
    step = {"tools/glaze.py": None, "tools/mix.py": GLAZE, "tools/new.py": "", "doc.md": grown.format("glaze.py")}
    assert fixed(start(repo, tree.format("glaze.py"), step)) == grown.format("mix.py")


def test_a_document_that_moved_with_the_file_is_repaired(repo):
    start(repo, RUN, MOVE | {"doc.md": None, "docs/guide.md": RUN})
    assert fixed(repo, "docs/guide.md") == RUN.replace("tools", "bin")


def test_an_edit_to_the_line_makes_the_repair_unsafe(repo):
    text = "It is slow. " + RUN
    start(repo, RUN, MOVE, {"doc.md": text})
    assert (fixed(repo), rewritten(repo)) == (text, text.replace("tools", "bin"))


def test_a_path_from_a_folder_that_is_not_named_is_not_rewritten_unasked(repo):
    text = "WRONG: `./glaze.py`, from a file outside its folder"
    assert (fixed(start(repo, text, {"tools/glaze.py": None, "bin/mix.py": GLAZE})), repo.rules()) == (
        text,
        ["stale-path"],
    )


def test_a_path_from_the_root_is_repaired_with_its_dot(repo):
    assert fixed(start(repo, "See `./tools/glaze.py`.", MOVE)) == "See `./bin/glaze.py`."


def test_a_plan_to_rename_it_is_not_rewritten_unasked(repo):
    text = "- [ ] Rename `tools/glaze.py`"
    assert (fixed(start(repo, text, MOVE)), repo.rules()) == (text, ["stale-path"])


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ("Call `ramp_heat()`.", RENAME, "Call `raise_heat()` where you had `ramp_heat()`."),
        ("Call `ramp_heat()`. Soon it is `raise_heat()`.", RENAME, None),
        ("Call `ramp_heat()`.", RENAME, "Never call `ramp_heat()`."),
        (RUN, MOVE, "It fails with `tools/glaze.py`."),
        ("Use\n`tools/glaze.py` here.", MOVE, "Avoid\n`tools/glaze.py` here."),
        ("- Now: `tools/glaze.py`\n- Later: `bin/glaze.py`", MOVE, None),
        ("## `tools/glaze.py`\n\n[Back](#toolsglazepy)", MOVE, None),
        ("## `ramp_heat`", RENAME, None),
        ("`cd tools && python glaze.py`", {"tools/glaze.py": None, "bin/mix.py": GLAZE}, None),
        ("`diff tools/glaze.py tools/cli.py`", MOVE | {CLI: None}, None),
        ("`Furnace.ramp_heat()`", RENAME, None),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_not_even_an_unsafe_repair_is_made(repo, before, step, after, is_committed):
    start(repo, before).write(step | {"doc.md": after or before})
    if is_committed:
        repo.commit()
    assert rewritten(repo) == (after or before)
    assert repo.rules()


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": '[project.scripts]\nfire = "tools.cli:main"\n'},
        {"package.json": '{"bin": {"fire": "./run.js"}}'},
        {CLI: FILES[CLI].replace("Parser()", "Parser(prog='fire')")},
    ],
)
def test_a_flag_is_rewritten_after_the_projects_own_program(repo, files):
    start(repo, "`A=1 fire now --dry-run`", files)
    repo.commit({CLI: repo.read(CLI).replace("--dry-run", "--preview")})
    assert rewritten(repo) == "`A=1 fire now --preview`"


def test_a_method_is_rewritten_only_on_its_own_class(repo):
    text = "`Probe.{0}()`\n\n`probe.{0}()`\n\n`Path.read_text()`\n\n`path.read_text()`"
    start(repo, "# Doc", {"probe.py": PROBE, "doc.md": text.format("read_text")})
    repo.commit({"probe.py": PROBE.replace("read_text", "read_line")})
    assert rewritten(repo) == text.format("read_line")


def test_a_module_keeps_its_top_package(repo):
    moves = ({PY: None, "src/pottery/heat.py": HEAT}, {"src/pottery/heat.py": None, "src/pottery/_heat.py": HEAT})
    assert rewritten(start(repo, "`pottery.heat`", *moves)) == "`pottery._heat`"


def test_a_renamed_definition_takes_its_line_number_along(repo):
    start(repo, "See `ramp_heat()` (`pottery/heat.py:8`).", {PY: "import re\n" + RENAME[PY]})
    assert fixed(repo) == "See `ramp_heat()` (`pottery/heat.py:8`)."
    assert (rewritten(repo), repo.rules()) == ("See `raise_heat()` (`pottery/heat.py:9`).", [])


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("[glaze.py](tools/glaze.py)", "[mix.py](tools/mix.py)"),
        ("[the `glaze.py` script](tools/glaze.py)", "[the `mix.py` script](tools/mix.py)"),
        ("[why glaze.py is slow](tools/glaze.py)", "[why glaze.py is slow](tools/mix.py)"),
        ("[glaze.py](tools/glaze.py) will be mix.py", "[glaze.py](tools/mix.py) will be mix.py"),
    ],
)
def test_a_links_text_follows_only_if_it_is_the_path(repo, text, repaired):
    assert fixed(start(repo, text, {"tools/glaze.py": None, "tools/mix.py": GLAZE})) == repaired


@pytest.mark.parametrize("folder", ["sbin", "tools"])
def test_a_path_that_was_repaired_is_followed_until_it_is_committed(repo, folder):
    fixed(start(repo, RUN).write(MOVE))
    repo.write({"bin/glaze.py": None, f"{folder}/glaze.py": GLAZE})
    assert (repo.rules(), fixed(repo), repo.rules()) == (["stale-path"], RUN.replace("tools", folder), [])


def test_a_name_that_was_repaired_is_reported_if_it_goes_before_the_commit(repo):
    rewritten(start(repo, "`ramp_heat`").write(RENAME))
    assert repo.write({PY: ""}).rules() == ["stale-name"]


def test_the_rest_of_a_paragraph_can_be_repaired_after_its_safe_part(repo):
    text = "Edit `{0}/glaze.py`, and run `python {0}/glaze.py`."
    fixed(start(repo, text.format("tools"), MOVE))
    assert rewritten(repo) == text.format("bin")


def test_a_rewrite_that_is_not_staged_stops_the_commit(repo):
    start(repo, RUN).write(MOVE).git("add", "-A")
    assert repo.run("--no-gate", "--staged", "--fix").status == 1
    repo.git("add", "-A")
    assert repo.run("--no-gate", "--staged", "--fix").status == 0


@pytest.mark.parametrize("pattern", ["/stages", "pottery"])
def test_an_ignored_program_does_not_hide_a_folder_of_its_name(repo, pattern):
    start(repo, "`stages/bisque.py`", {".gitignore": pattern}, {"pottery/stages/bisque.py": None})
    assert repo.rules() == ["stale-path"]


def test_a_word_about_something_else_excuses_nothing(repo):
    assert start(repo, "Run `tools/glaze.py` to have lumps removed.", DELETE).rules() == ["stale-path"]


def test_the_cache_follows_a_rename_that_was_reverted(repo):
    start(repo, "`ramp_heat`", RENAME).rules()
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit(edit(PY, "ramp_heat", "climb_heat") | {"other.py": "def raise_heat():\n    pass\n"})
    assert finding(repo)["candidates"] == ["climb_heat"]


def test_the_cache_follows_history_that_was_replaced(repo):
    first = start(repo, RUN).git("rev-parse", "HEAD")
    repo.git("checkout", "-q", "--orphan", "later")
    repo.commit(DELETE)
    assert repo.rules() == []
    repo.git("replace", "--graft", "HEAD", first)
    assert repo.rules() == ["stale-path"]


def test_a_file_that_was_split_needs_a_reader(repo):
    lines = [f"Glaze {number} fires at cone {number}.\n" for number in range(10)]
    start(repo, "# Doc", {"notes/all.md": "".join(lines), "doc.md": "Add it to `notes/all.md`."})
    repo.commit({"notes/all.md": None, "notes/low.md": "".join(lines[:7]), "notes/high.md": "".join(lines[7:])})
    assert (fixed(repo), finding(repo)["candidates"]) == ("Add it to `notes/all.md`.", ["notes/low.md"])


def test_a_tree_keeps_a_folder_whose_entries_did_not_all_follow_it(repo):
    tree = "```\npottery/\n└── stages/\n    ├── bisque.py\n    └── raku.py\n```\n"
    bisque = FILES["pottery/stages/bisque.py"]
    start(repo, "# Doc", {"pottery/stages/raku.py": "FAST = True\n", "doc.md": tree})
    repo.commit({"pottery/stages/bisque.py": None, "pottery/stages/raku.py": None, "pottery/steps/bisque.py": bisque})
    assert (rewritten(repo), repo.rules()) == (tree, ["stale-path"])


@pytest.mark.parametrize(("text", "step", "rule"), [(RUN, DELETE, "stale-path"), ("`ramp_heat`", RENAME, "stale-name")])
def test_a_new_mention_that_a_repair_has_seen_is_watched(repo, text, step, rule):
    fixed(start(repo, "# Doc").write({"doc.md": text}))
    assert repo.write(step).rules() == [rule]


def test_a_new_path_that_ends_the_old_one_does_not_hide_it(repo):
    fixed(start(repo, f"{RUN}\n`cat tools/glaze.py`").write({"tools/glaze.py": None, "glaze.py": GLAZE}))
    assert rewritten(repo) == "Mix it with `glaze.py`.\n\n`cat glaze.py`"
