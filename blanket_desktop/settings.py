"""Settings are declared once; the form, the options, validation and saved files come from that."""

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from .errors import BlanketError

AUTO = "auto"


@dataclass(frozen=True)
class Setting:
    """How one field is shown and checked.

    `kind` is bool, int, float, str or tuple (of names). `choices` maps each allowed value to its
    label. With `allows_auto`, the text "auto" is allowed too. `only_when` is the name of another
    field and the values of it for which this one has an effect. `is_file` marks a path. With
    `or_folder`, a folder's path may stand in place of a choice.
    """

    default: Any
    label: str
    help: str
    kind: type
    minimum: float | None = None
    maximum: float | None = None
    choices: Mapping[str, str] | None = None
    allows_auto: bool = False
    advanced: bool = False
    is_file: bool = False
    or_folder: bool = False
    only_when: tuple[str, tuple[Any, ...]] | None = None

    def checked(self, value: Any) -> Any:
        """The value as this field's own type, or an error that says what is allowed."""
        if self.allows_auto and isinstance(value, str) and value == AUTO:
            return AUTO
        if self.is_file and isinstance(value, os.PathLike):
            return os.fspath(value)
        if self.or_folder and isinstance(value, str) and value.lower() in (self.choices or ()):
            return value.lower()
        if self.or_folder and _is_path(value):
            return _as_path(os.fspath(value))
        if not self._allows(value):
            raise BlanketError(f"“{self.label}” must be {self._allowed()}, not {value!r}.")
        return self.kind(value)

    def _allows(self, value: Any) -> bool:
        if self.choices is not None:
            return isinstance(value, str) and value in self.choices
        if self.kind is tuple:
            return isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)
        if self.kind not in (int, float):
            return isinstance(value, self.kind)
        if isinstance(value, bool) or not isinstance(value, Integral if self.kind is int else Real):
            return False
        number: Any = value
        low = -float("inf") if self.minimum is None else self.minimum
        high = float("inf") if self.maximum is None else self.maximum
        return bool(low <= number <= high)

    def _allowed(self) -> str:
        if self.choices is not None:
            words = "one of " + ", ".join(self.choices)
            words += ", or a folder" if self.or_folder else ""
        else:
            words = _KIND_WORDS[self.kind]
            words += "" if self.minimum is None else f" from {self.minimum:,}"
            words += "" if self.maximum is None else f" up to {self.maximum:,}"
        return f"{words}, or auto" if self.allows_auto else words


def _is_path(value: Any) -> bool:
    """A bare word counts only if there is such a folder, for it may be a misspelt choice."""
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    return "/" in value or "\\" in value or (bool(value) and Path(value).is_dir())


def _as_path(folder: str) -> str:
    """So that a saved setting is still taken for a folder where there is none of that name."""
    return folder if "/" in folder or "\\" in folder else f"./{folder}"


_KIND_WORDS: dict[type, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "a text",
    tuple: "a list of names",
}


def setting(default: Any, label: str, help: str, *, kind: type | None = None, **rules: Any) -> Any:
    """Declare a field of a `Settings` dataclass; `rules` are the other fields of `Setting`."""
    declared = Setting(default, label, help, kind or type(default), **rules)
    return dataclasses.field(default=default, metadata={"setting": declared})


@dataclass(frozen=True)
class Settings:
    """Base of the frozen settings dataclasses; an instance is always valid."""

    def __post_init__(self) -> None:
        for name, declared in self.declared().items():
            object.__setattr__(self, name, declared.checked(getattr(self, name)))

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return {field.name: field.metadata["setting"] for field in dataclasses.fields(cls)}

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Settings from keyword arguments or saved JSON; missing fields take their defaults."""
        known = cls.declared()
        if unknown := [name for name in values if name not in known]:
            raise BlanketError(
                f"There is no setting “{unknown[0]}”. The settings are: {', '.join(known)}."
            )
        return cls(**values)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}
