"""Seeded tables of each shape that a summary tells apart, with ties, blanks, negatives and zeros."""

import random
from datetime import date, timedelta
from itertools import product

NAMES = ["".join(parts).title() for parts in product(("al", "bo", "cy", "du", "ez"), ("ka", "lo", "mi", "nu"), "rst")]
REGIONS = ("North", "South", "East", "West", "O'Hare", "Upper")
NUMBERS = ("Sales", "Price", "Margin (%)", "Population", "Population 2000", "Population 2020", "Men", "Women", "Total")


def table(seed):
    """A header and rows, in which None is a blank."""
    draw = random.Random(seed)
    shape = SHAPES[seed % len(SHAPES)]
    keys = shape(draw, draw.choice((0, 1, 2, 3, 5, 9, 20, 40, 60, 60)))
    columns = {name: [row[at] for row in keys[1:]] for at, name in enumerate(keys[0])}
    count = len(keys) - 1
    for name in draw.choice(
        (NUMBERS[:3], NUMBERS[1:3], NUMBERS[1:3], NUMBERS[2:4], NUMBERS[3:4], NUMBERS[4:6], NUMBERS[:1])
    ):
        columns[name] = _blanked(draw, _numbers(draw, count, columns.get("Price")))
    if draw.random() < 0.15:
        columns["Men"], columns["Women"] = ([draw.randint(0, most) for _ in range(count)] for most in (900, 500))
        columns["Total"] = [men + women for men, women in zip(columns["Men"], columns["Women"], strict=True)]
    if shape is _things and draw.random() < 0.4:
        columns["Founded"] = _blanked(draw, [str(draw.randint(1950, 1960)) for _ in range(count)])
    if "Region" not in columns and shape is not _series:
        columns["Region"] = _blanked(draw, draw.choices(REGIONS[: draw.randint(1, 6)], k=count))
        columns["Active"] = _blanked(draw, draw.choices(("yes", "no"), k=count))
    if draw.random() < 0.15:
        columns["Currency"] = draw.choices(("USD", "EUR"), k=count)
    if shape is _things and count > 3 and "Sales" in columns and draw.random() < 0.5:
        for name, cells in columns.items():
            total = round(sum(filter(None, cells)), 3) if name == "Sales" else None
            cells.insert(2, "Subtotal" if name == "Name" else total)
    return list(columns), list(zip(*columns.values(), strict=True))


def _numbers(draw, count, alike):
    low, high, places = draw.choice(
        ((0, 3, 0), (0, 100, 1), (-5, 5, 0), (0, 1000, 2), (-50, 50, 1), (0, 1, 4), (0, 5e7, 0))
    )
    slope = draw.choice((0, 0, high / 10, -high / 10))
    values = [draw.uniform(low, high) + slope * at for at in range(count)]
    if draw.random() < 0.25:
        values = [draw.lognormvariate(3, 1.5) for _ in values]
    elif alike and draw.random() < 0.7:
        values = [
            1.5 * draw.random() + (other or 0) / max(map(abs, filter(None, alike)), default=1) * 2 for other in alike
        ]
    if values and draw.random() < 0.4:
        values[draw.choice((0, draw.randrange(count)))] = draw.choice((0, 90 * high, -90 * high))
    return [round(value, places) + 0 if places else round(value) for value in values]


def _blanked(draw, cells):
    share = draw.choice((0, 0, 0, 0.1, 0.3, 0.9))
    return [None if draw.random() < share else cell for cell in cells]


def _things(draw, count):
    return [("Name",), *zip(draw.sample(NAMES, count))]


def _events(draw, count):
    start, span = date(2023, 1, draw.choice((1, 20))), draw.choice((6, 180, 2000))
    days = sorted(start + timedelta(draw.randrange(span)) for _ in range(2 * count))
    return [("Order ID", "Date"), *((f"{NAMES[at % 60]}-{NAMES[at // 60]}", str(day)) for at, day in enumerate(days))]


def _series(draw, count):
    kind, steps = draw.choice(("year", "month", "day")), [at for at in range(count) if draw.random() < 0.95]
    if kind == "year":
        return [("Year",), *((str(1950 + at),) for at in steps)]
    days = (
        date(2020 + at // 12, at % 12 + 1, 1) if kind == "month" else date(2020, 1, 9) + timedelta(at * 3)
        for at in steps
    )
    return [("Date",), *((str(day),) for day in days)]


def _panel(draw, count):
    kept = draw.choice((1, 1, 0.9, 0.6))
    pairs = product(REGIONS[: draw.randint(2, 6)], range(2010, 2010 + count // 5))
    return [("Region", "Year"), *((region, str(year)) for region, year in pairs if draw.random() < kept)]


SHAPES = (_things, _events, _series, _panel)
