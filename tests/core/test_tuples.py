"""The quick `NamedTuple` is compared with the standard one."""

import copy
import inspect
import pickle
import typing

import pytest

from citecheck.core.model import Tally
from citecheck.core.tuples import NamedTuple


def declared(base):
    class Place(base):
        """Where it is."""

        path: str
        index: int = 1
        marks: tuple[str, ...] = ()

        @property
        def label(self):
            return f"{self.path}:{self.index}"

    class Pair(base):
        left: int
        right: int
        note: "str | None"

    return Place, Pair


def outcome(use, base):
    try:
        return repr(use(*declared(base)))
    except (AttributeError, TypeError, ValueError) as error:
        return type(error)


def matched(place, _):
    match place("a.md", 4):
        case place(path, index):
            return path, index


USES = {
    "defaults": lambda place, _: place("a.md"),
    "keywords": lambda place, pair: (place(index=3, path="a.md"), pair(right=2, left=1, note=None)),
    "fields and properties": lambda place, _: (place("a.md", 2).index, place("a.md", 2).label, place.__doc__),
    "as a tuple": lambda place, _: (place("a") == ("a", 1, ()), hash(place("a")) == hash(("a", 1, ())), place("a")[1:]),
    "replace": lambda place, _: place("a.md")._replace(index=5),
    "replace an unknown field": lambda place, _: place("a.md")._replace(line=5),
    "make": lambda place, _: place._make(["a.md", 2, ()]),
    "make with too few": lambda place, _: place._make(["a.md"]),
    "as a dict": lambda place, _: place("a.md")._asdict(),
    "introspection": lambda place, _: (place._fields, place._field_defaults, inspect.signature(place)),
    "hints": lambda _, pair: typing.get_type_hints(pair),
    "a missing argument": lambda _, pair: pair(1, 2),
    "another class's keyword": lambda _, pair: pair(1, 2, marks=()),
    "assignment": lambda place, _: setattr(place("a.md"), "path", "b.md"),
    "a new attribute": lambda place, _: setattr(place("a.md"), "other", 1),
    "copies": lambda place, _: copy.deepcopy(place("a.md", 2)),
    "patterns": matched,
    "a subclass": lambda place, _: type("Spot", (place,), {})("a.md")._replace(index=2),
}


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_it_behaves_as_the_standard_one(use):
    assert outcome(use, NamedTuple) == outcome(use, typing.NamedTuple)


def test_a_value_survives_pickling():
    tally = Tally("a.md", 3, 2, 1, 0)
    again = pickle.loads(pickle.dumps(tally))
    assert (type(again), again) == (Tally, tally)


def test_a_field_with_no_default_cannot_follow_one_that_has_one():
    with pytest.raises(TypeError, match="default"):

        class Wrong(NamedTuple):
            first: int = 0
            second: int
