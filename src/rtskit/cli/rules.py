"""rtskit rules"""

from typing import TYPE_CHECKING, Any

from typer import Context, Typer

from rtskit.cli import options
from rtskit.cli.output import clock, print_json, print_table

if TYPE_CHECKING:
    from rtskit.model.ruleset import Ruleset, UnitType

app = Typer()


@app.callback(invoke_without_command=True)
def rules(context: Context, json: options.Json = False) -> None:
    """List, show and check rulesets."""
    if context.invoked_subcommand is None:
        list_rules(json)
    elif json:
        context.default_map = {context.invoked_subcommand: {"json": True}}


@app.command("list")
def list_rules(json: options.Json = False) -> None:
    """List the rulesets that come with rtskit."""
    from rtskit.model.rules_file import load_rules, ruleset_names

    specs = [load_rules(name).spec for name in ruleset_names()]
    if json:
        print_json({"rules": [{"name": s.name, "description": s.description} for s in specs]})
    else:
        print_table(["rules", "description"], ([s.name, s.description] for s in specs))


@app.command()
def show(rules: options.Rules, json: options.Json = False) -> None:
    """Summarise a ruleset. --json gives every key, the inherited ones too."""
    from rtskit.model.rules_file import load_rules

    spec = load_rules(rules).spec
    if json:
        print_json(spec)
        return
    print(f"{spec.name}: {spec.description}\n" if spec.description else f"{spec.name}\n")
    for label, text in _summary(spec).items():
        print(f"{label:8} {text}")
    print()
    print_table(
        ["unit", "hp", "armour", "speed", "sight", "cost", "time", "abilities"],
        (_unit_row(name, unit) for name, unit in spec.units.items()),
    )
    print("\nDistances are in tiles, and times in seconds.")


@app.command()
def check(rules: options.Rules, json: options.Json = False) -> None:
    """Check a ruleset and that its scenario can be set up; exit with 2 at the first fault."""
    from rtskit.model.rules_file import load_rules

    loaded = load_rules(rules)
    spec = loaded.spec
    if spec.scenario:
        from rtskit.maps import map_for_play
        from rtskit.sim import World

        players = max([spec.game.players, *((unit.seat or 0) + 1 for unit in spec.scenario.units)])
        World(loaded, map_for_play(loaded, players=players), players)
    if json:
        print_json({"name": spec.name, "valid": True})
    else:
        print(f"{rules}: valid, with {len(spec.units)} unit types")


def _summary(spec: "Ruleset") -> dict[str, str]:
    game = spec.game
    fog = "under fog" if game.fog else "no fog"
    start = _amounts(spec.start.units | spec.start.stock) or "nothing"
    if spec.scenario:
        placed = f"{sum(p.count for p in spec.scenario.units):,} units placed by the scenario"
        start = f"{start}, and {placed}" if spec.scenario.keep_start else placed
    elif spec.map.bases > 1:
        start += f", at each of {spec.map.bases} bases"
    return {
        "players": f"{game.players} (at most {game.max_players}), {fog}",
        "time": f"{clock(game.time_limit)} at {game.ticks_per_second} ticks a second",
        "start": start,
        "defeat": spec.victory.defeat.replace("_", " "),
        "ranking": ", then ".join(map(_weighted_sum, spec.victory.ranking)),
    }


def _unit_row(name: str, unit: "UnitType") -> list[Any]:
    abilities = []
    if weapon := unit.weapon:
        damage = "{}-{} damage".format(*weapon.damage)
        abilities.append(f"{damage} at range {weapon.range:g} every {weapon.cooldown:g}")
    lists = {
        "gathers": unit.gathers.resources if unit.gathers else (),
        "yields": (unit.yields.resource,) if unit.yields else (),
        "accepts": unit.accepts,
        "makes": unit.makes,
        "requires": unit.requires,
    }
    abilities += [f"{verb} {', '.join(names)}" for verb, names in lists.items() if names]
    if unit.wanders:
        abilities.append("wanders")
    numbers = [f"{number:g}" if number else "" for number in (unit.speed, unit.sight)]
    time = f"{unit.build_time:g}" if unit.build_time else ""
    return [name, unit.hp, unit.armour, *numbers, _amounts(unit.cost), time, "\n".join(abilities)]


def _amounts(amounts: dict[str, int]) -> str:
    return ", ".join(f"{amount:,} {name}" for name, amount in amounts.items())


def _weighted_sum(weights: dict[str, int]) -> str:
    terms = (name if weight == 1 else f"{weight} * {name}" for name, weight in weights.items())
    return " + ".join(terms)
