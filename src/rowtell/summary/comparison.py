"""One, two or three rows, set beside each other."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from rowtell.summary.facts import ALWAYS, Fact, amount, difference, shown
from rowtell.summary.fields import Field
from rowtell.summary.figures import listed
from rowtell.summary.region import Region
from rowtell.summary.result import Chart


def introduced(region: Region, subject: str) -> Fact:
    text = f"{subject} {region.counted(region.size)}: {listed(_names(region))}"
    return Fact("count", ALWAYS, text, [], {"rows": region.size}, region)


def _names(region: Region) -> list[str]:
    """Names that tell the rows apart."""
    names = region.names(region.head)
    if all(names) and len(set(names)) == len(names):
        return list(filter(None, names))
    numbers = [f"row {row}" for row in region.head["row"]] if region.numbers_rows else ["one row", "another", "a third"]
    return [f"{name} ({number})" if name else number for name, number in zip(names, numbers, strict=False)]


def compared(region: Region) -> Iterator[Fact]:
    rows, called = region.head, _names(region)
    others = [one for one in region.said("category", "flag", "moment", "other") if one.key in rows]
    others = [one for one in others if one.at not in region.namer.positions]
    for place, field in enumerate((*region.measures, *others)):
        held = [pair for pair in zip(rows[field.key], called, strict=True) if pair[0] is not None]
        score = 8 - place / 10 - 2 * (field.role != "measure")
        is_same = len({one for one, _ in held}) == 1
        if is_same and len(held) == region.size > 1:
            continue
        values = rows[field.key].to_list() if field.role != "moment" else [shown(region, field, one) for one, _ in held]
        value: dict[str, Any] = {"values": values}
        if field.role == "measure" and not is_same:
            text = _measured(field, sorted(held, key=lambda pair: -pair[0]))
            if len(held) == 3 and region.adds_up(field):
                value["total"] = region.spread(field).total
                text += f", for a total of {amount(field, value['total'])}"
        else:
            sharing = {one: listed([name for other, name in held if other == one]) for one, _ in held}
            is_named = region.size > 1 or not place
            parts = [shown(region, field, one) + f" for {names}" * is_named for one, names in sharing.items()]
            text, score = f"{field.label} {field.verb('is', 'are')} {listed(parts)}", score - 1
        bars = [(name, one, amount(field, one)) for one, name in held if field.role == "measure"]
        chart = Chart.of("bars", field.label, bars)
        yield Fact("comparison", score, text, [field], value, region, chart=chart)
    for field in region.said("measure"):
        if len(units := region.units(field)) > 1:
            own = [(part, one) for _, part in units for one in part.measures if one.name == field.name]
            cells = {
                row: amount(one, value)
                for part, one in own
                for row, value in part.head.select("row", one.key).drop_nulls().rows()
            }
            parts = [f"{cells[row]} for {name}" for row, name in zip(rows["row"], called, strict=True) if row in cells]
            text = f"{field.label} {field.verb('is', 'are')} {listed(parts)}, which are not in one unit"
            yield Fact("units", 7, text, [field], {"units": sum(bool(unit) for unit, _ in units)}, region)


def _measured(field: Field, held: list[tuple[float, str]]) -> str:
    start = f"{field.label} {field.verb('is', 'are')}"
    if len(held) == 2:
        (high, first), (low, second) = held
        gap, share = difference(field, low, high)
        text = f"{start} higher for {first} ({amount(field, high)}) than for {second} ({amount(field, low)}), by {gap}"
        return text + f", or {share}" * bool(share)
    levels = [(amount(field, value), [name for _, name in run]) for value, run in groupby(held, lambda pair: pair[0])]
    first, *rest = (f"{listed(names)} ({figure}{' each' * (len(names) > 1)})" for figure, names in levels)
    return f"{start} highest for {first}, followed by {listed(rest)}"
