"""Made-up orders, the same on every run: 8 columns, or 80 as ten groups of those 8."""

import random
from datetime import date, timedelta
from itertools import product
from pathlib import Path

HEADERS = ("order_id", "customer", "order_date", "product", "quantity", "unit_price_usd", "ship_city", "gift_wrap")
_GROUPS = ("", "first_", "second_", "third_", "last_", "previous_", "next_", "original_", "return_", "planned_")
_FIRST_NAMES = ["Mira", "Tomas", "Ines", "Jonas", "Amara", "Wei", "Olga", "Ravi", "Noor", "Pablo", "Hana", "Emeka"]
_LAST_NAMES = ["Okafor", "Lindqvist", "Carvalho", "Weber", "Chen", "Petrova", "Nair", "Haddad", "Ruiz", "Sato"]
_MATERIALS = ["walnut", "linen", "oak", "copper", "enamel", "wool", "ivory", "steel"]
_THINGS = ["shelf", "apron", "lamp", "kettle", "rug", "stool", "tray", "mirror"]
_CITIES = ["Leeds", "Uppsala", "Lisbon", "Hamburg", "Osaka", "Lagos", "Pune", "Quito", "Austin", "Izmir"]
_ROWS_AT_ONCE = 10_000


def write_csv(path: Path, rows: int, columns: int, sparse: bool) -> None:
    """In a sparse table, each cell but the first of its row is blank by the toss of a coin."""
    chance = random.Random(0)
    pools = [
        [f"B-{number}" for number in range(10_000, 99_999)],
        [" ".join(name) for name in product(_FIRST_NAMES, _LAST_NAMES)],
        [str(date(2022, 1, 1) + timedelta(days)) for days in range(1000)],
        [" ".join(name) for name in product(_MATERIALS, _THINGS)],
        [str(count) for count in range(1, 13)],
        [f"{cents / 100:.2f}" for cents in range(199, 50_000)],
        _CITIES,
        ["yes", "no"],
    ]
    if sparse:
        pools = [pool + [""] * len(pool) for pool in pools]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([group + header for group in _GROUPS for header in HEADERS][:columns]) + "\n")
        for start in range(0, rows, _ROWS_AT_ONCE):
            ids = [f"A-{1000 + row}" for row in range(start, min(rows, start + _ROWS_AT_ONCE))]
            others = [chance.choices(pools[at % len(pools)], k=len(ids)) for at in range(1, columns)]
            file.write("\n".join(map(",".join, zip(ids, *others, strict=True))) + "\n")


def write_parquet(path: Path, source: Path) -> None:
    """The same rows, with numbers and dates as typed columns."""
    import polars as pl

    pl.read_csv(source, try_parse_dates=True).write_parquet(path, row_group_size=100_000)


def write_xlsx(path: Path, source: Path) -> None:
    import polars as pl

    pl.read_csv(source, try_parse_dates=True).write_excel(path)
