"""Check a stored row against its pydantic model."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError


class StoredRow(BaseModel):
    """Rows are checked and then kept as they were read, so that unknown fields survive a rewrite."""

    model_config = ConfigDict(extra="ignore", strict=True)


def row_checker(model_name: str) -> Callable[[dict[str, Any]], str]:
    """A function that says what is wrong with a row, or nothing."""
    module, _, name = model_name.partition(":")
    model: type[StoredRow] = getattr(import_module(module), name)

    def fault_in(row: dict[str, Any]) -> str:
        try:
            model.model_validate(row)
        except ValidationError as error:
            fault = error.errors()[0]
            problem = "is missing" if fault["type"] == "missing" else fault["msg"].removeprefix("Input ")
            return f"`{'.'.join(map(str, fault['loc']))}` {problem}. Mend or delete the line."
        return ""

    return fault_in
