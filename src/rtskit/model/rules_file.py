"""Finding and reading ruleset files."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from rtskit.model.errors import InputError, blaming, unknown
from rtskit.model.files import PathLike, read_text
from rtskit.model.rules import Rules
from rtskit.model.ruleset import FORMAT, Ruleset
from rtskit.model.schema import convert

MAX_BYTES = 2**23
MAX_EXTENDS = 16

_SHIPPED = Path(__file__).parent.parent / "rulesets"

Document = dict[str, Any]


def ruleset_names() -> list[str]:
    """The rulesets that come with rtskit."""
    return sorted(path.stem for path in _SHIPPED.glob("*.toml"))


def load_rules(source: Rules | PathLike) -> Rules:
    """Load a ruleset by name ("skirmish") or from a TOML file."""
    if isinstance(source, Rules):
        return source
    path = _find(str(source), Path())
    document = _resolve(path, ())
    with blaming(path):
        return rules_from_builtins({"name": path.stem} | document)


def rules_from_builtins(document: Any) -> Rules:
    """The reverse of `msgspec.to_builtins(rules.spec)`, as saves and replays store it."""
    return Rules(convert(document, Ruleset))


def _find(name: str, folder: Path) -> Path:
    if name.lower() in ruleset_names():
        return _SHIPPED / f"{name.lower()}.toml"
    path = folder / name
    if Path(name).suffix or Path(name).name != name:
        return path
    raise InputError(unknown("ruleset", name, ruleset_names()))


def _resolve(path: Path, children: tuple[Path, ...]) -> Document:
    """The file's keys, laid over those of the ruleset that it extends."""
    document = _read(path)
    if path.resolve() in [child.resolve() for child in children]:
        raise InputError(f"{path}: `extends` loops: {' -> '.join(map(str, (*children, path)))}")
    if len(children) > MAX_EXTENDS:
        raise InputError(f"{children[0]}: `extends` goes deeper than the limit of {MAX_EXTENDS}")
    with blaming(path):
        keys = document.keys() & _Lineage.__struct_fields__
        own = convert({key: document.pop(key) for key in keys}, _Lineage)
        parent = None if own.extends is None else _find(own.extends, path.parent)
    inherited = {} if parent is None else _resolve(parent, (*children, path))
    inherited.pop("name", None)
    inherited.pop("description", None)
    with blaming(path):
        for key in own.remove:
            _remove(inherited, key)
        merged = _merge(inherited, document)
        convert(merged, _File)  # here, so that a misspelt key is blamed on its own file
    return merged


class _Lineage(msgspec.Struct):
    """The keys that say how a file relates to its parent."""

    extends: str | None = None
    remove: tuple[str, ...] = ()


class _File(Ruleset, frozen=True):
    """Every key of a file, so that a misspelt `extends` gets its suggestion too."""

    extends: str | None = None
    remove: tuple[str, ...] = ()


def _read(path: Path) -> Document:
    try:
        document = tomllib.loads(read_text(path, MAX_BYTES))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    version = document.get("format", FORMAT)
    if version != FORMAT:
        raise InputError(f"{path}: format: this rtskit reads format {FORMAT}, not {version!r}")
    scenario = document.get("scenario")
    if isinstance(scenario, dict) and isinstance(scenario.get("map"), str):
        scenario["map"] = str(path.parent / scenario["map"])
    return document


def _merge(parent: Document, child: Document) -> Document:
    """Tables merge key by key; any other value, a list too, is replaced whole."""
    merged = dict(parent)
    for key, value in child.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = _merge(merged[key], value) if both_tables else value
    return merged


def _remove(document: Document, dotted_key: str) -> None:
    """Delete an inherited key. A unit type also leaves every list that names it."""
    *parents, last = dotted_key.split(".")
    table: Any = document
    for key in (*parents, last):
        if not isinstance(table, dict) or key not in table:
            known = table if isinstance(table, dict) else ()
            raise InputError(f"remove: {dotted_key}: {unknown('key', key, known)}")
        holder, table = table, table[key]
    del holder[last]
    if parents == ["units"]:
        for unit in document["units"].values():
            for key in {"makes", "requires"} & unit.keys():
                unit[key] = [name for name in unit[key] if name != last]
        document.get("start", {}).get("units", {}).pop(last, None)
        document.get("map", {}).get("neutrals", {}).pop(last, None)
