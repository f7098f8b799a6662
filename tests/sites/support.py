"""Ask what becomes of each link on a page."""

from tests.support import Repo


def verdicts(folder, page, links, head="", template="[a]({})"):
    """Write one link a paragraph. Each gets `ok`, `unchecked` or the rule that it breaks."""
    first = head.count("\n") + 1
    folder.write({page: head + "".join(f"{template.replace('{}', link)}\n\n" for link in links)})
    if isinstance(folder, Repo):  # Line citations are judged against history.
        folder.commit()
    report = folder.report("--no-gate")
    found = {item["line"]: item.get("rule", "unchecked") for item in outcomes(report) if item["path"] == page}
    return {link: found.get(first + 2 * index, "ok") for index, link in enumerate(links)}


def expect(folder, page, expected, **options):
    found = verdicts(folder, page, list(expected), **options)
    assert found == expected, {link: verdict for link, verdict in found.items() if verdict != expected[link]}


def outcomes(report):
    return [*report["unchecked"], *report["findings"]]


def problems(folder):
    """The target of each finding and unchecked citation, with its rule."""
    return {item["target"]: item.get("rule", "unchecked") for item in outcomes(folder.report("--no-gate"))}


def urls(folder):
    return sorted(place["url"] for url in folder.report("--no-gate")["urls"] for place in url["occurrences"])
