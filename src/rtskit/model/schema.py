"""Turning parsed TOML or JSON into typed structs, with errors that name the key."""

import types
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import msgspec

from rtskit.model.errors import InputError, unknown

Target = TypeVar("Target")


def convert(value: Any, target: type[Target], *, strict: bool = True) -> Target:
    """As `msgspec.convert`, but an error gives the whole dotted key and suggests near names.

    With `strict` off, text such as "3" is taken for a number.
    """
    return _convert(value, target, "", strict)


def _convert(value: Any, target: Any, key: str, strict: bool) -> Any:
    try:
        return msgspec.convert(value, target, strict=strict)
    except msgspec.ValidationError as error:
        # msgspec's own path hides dictionary keys, so find the innermost value that fails.
        for part, part_type, part_key in _parts(value, _bare(target), key):
            _convert(part, part_type, part_key, strict)
        cause = str(error).split(" - at `")[0].replace(" | null", "").replace("`object`", "a table")
        if "matching regex" in cause:
            cause = "a name starts with a letter, and holds only letters, digits, _ and -"
        elif cause.startswith("Invalid enum value"):
            cause = unknown("value", str(value), map(str, get_args(_bare(target))))
        raise InputError(f"{key}: {cause}" if key else cause) from None


def _parts(value: Any, target: Any, key: str) -> Iterator[tuple[Any, Any, str]]:
    """The items inside `value`, each with its type and its key."""
    prefix = f"{key}." if key else ""
    arguments = get_args(target)
    if isinstance(value, dict) and hasattr(target, "__struct_fields__"):
        fields = {field.name: field.type for field in msgspec.structs.fields(target)}
        for name, item in value.items():
            if name not in fields:
                raise InputError(f"{key}{': ' if key else ''}{unknown('key', name, fields)}")
            yield item, fields[name], prefix + name
    elif isinstance(value, dict) and get_origin(target) is dict:
        for name, item in value.items():
            yield name, arguments[0], prefix + name
            yield item, arguments[1], prefix + name
    elif isinstance(value, list) and Ellipsis in arguments:
        for index, item in enumerate(value):
            yield item, arguments[0], f"{key}[{index}]"


def _bare(target: Any) -> Any:
    """`X` for `Annotated[X, ...]` or `X | None`."""
    while get_origin(target) in (Annotated, Union, types.UnionType):
        target = get_args(target)[0]
    return target
