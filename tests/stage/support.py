"""Copies of the sample runs, and the stage run on them."""

import json
import shutil

from tests.support import CHECKOUT, Folder

STEPS = ("extract", "normalize", "validate", "gate", "render")


class Run(Folder):
    @classmethod
    def copy_of(cls, name, parent):
        return cls(shutil.copytree(CHECKOUT / "fixtures/runs" / name, parent / name))

    def stage(self, *arguments):
        return self.run("stage", ".", "--fixtures", "url-checks.json", *arguments)

    def cite(self, statuses):
        """Write a wave 1 report with these sources, and a fixture for each whose status is not None."""
        fixtures = {url: status for url, status in statuses.items() if status}
        report = "## Sources\n" + "".join(f"- {url}\n" for url in statuses)
        return self.write({"wave-1/p.md": report, "url-checks.json": json.dumps(fixtures)})

    def load(self, name):
        return json.loads(self.read(name))

    def rows(self, name="citations/citations.jsonl"):
        return [json.loads(line) for line in self.read(name).splitlines()]

    def edit(self, name, path, value):
        """Set the field at a dotted path of a JSON file. `...` deletes it."""
        whole = place = self.load(name)
        *parents, key = path.split(".")
        for parent in parents:
            place = place[parent]
        if value is ...:
            del place[key]
        else:
            place[key] = value
        return self.write({name: json.dumps(whole)})

    @property
    def gate(self):
        return self.load("gates.json")["gates"]["C"]

    @property
    def extracted(self):
        return self.read("citations/extracted-urls.txt").splitlines()


def files_under(path):
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def urls(count, status="valid"):
    return {f"https://example.com/{status}/{number}": status for number in range(count)}
