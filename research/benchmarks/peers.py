"""What people use in place of Rowtell. `python peers.py NAME FILE` prints one line for each row."""

import csv
import sys

_TEMPLATE = (
    "Order {{ order_id }} was placed{% if customer %} by {{ customer }}{% endif %}"
    "{% if order_date %} on {{ order_date }}{% endif %}."
    "{% if product %} It is for {{ 'an' if product[0] in 'aeiou' else 'a' }} {{ product }}.{% endif %}"
    "{% if quantity %} It has {{ quantity }} unit{{ '' if quantity == '1' else 's' }}.{% endif %}"
    "{% if unit_price_usd %} Each costs ${{ unit_price_usd }}.{% endif %}"
    "{% if gift_wrap %} It ships{% if ship_city %} to {{ ship_city }}{% endif %}"
    "{{ ' in gift wrap' if gift_wrap == 'yes' else ' unwrapped' }}.{% endif %}"
)


def _rows(path: str):
    with open(path, encoding="utf-8", newline="") as file:  # noqa: PTH123 (pathlib would slow the peer's start)
        yield from csv.DictReader(file)


def key_value(path: str) -> None:
    write = sys.stdout.write
    for row in _rows(path):
        write(", ".join([f"{key}: {value}" for key, value in row.items()]) + "\n")


def jinja(path: str) -> None:
    from jinja2 import Template

    write, render = sys.stdout.write, Template(_TEMPLATE).render
    for row in _rows(path):
        write(render(row) + "\n")


def polars(path: str) -> None:
    import polars as pl

    def part(*pieces):
        return pl.concat_str([pl.lit(piece) if isinstance(piece, str) else piece for piece in pieces])

    def either(condition, yes, no):
        return pl.when(condition).then(pl.lit(yes)).when(~condition).then(pl.lit(no))

    cell = pl.col
    article = either(cell("product").str.contains("^[aeiou]"), "an ", "a ")
    wrap = either(cell("gift_wrap") == "yes", " in gift wrap.", " unwrapped.")
    parts = [
        part("Order ", cell("order_id"), " was placed"),
        part(" by ", cell("customer")),
        part(" on ", cell("order_date")),
        pl.lit("."),
        part(" It is for ", article, cell("product"), "."),
        part(" It has ", cell("quantity"), either(cell("quantity") == "1", " unit.", " units.")),
        part(" Each costs $", cell("unit_price_usd"), "."),
        part(" It ships", part(" to ", cell("ship_city")).fill_null(""), wrap),
    ]
    texts = pl.scan_csv(path, infer_schema=False).select(pl.concat_str(parts, ignore_nulls=True))
    texts.sink_csv(sys.stdout.buffer, include_header=False, quote_style="never")


def polars_read(path: str) -> None:
    import polars as pl

    print(pl.read_csv(path).height)


if __name__ == "__main__":
    {peer.__name__: peer for peer in (key_value, jinja, polars, polars_read)}[sys.argv[1]](sys.argv[2])
