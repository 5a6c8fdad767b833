"""Work each sentence's figures out again with SQLite, from its `columns` and `where` alone."""

import re
import sqlite3
import statistics
from datetime import datetime
from decimal import Decimal
from itertools import pairwise

from pytest import approx

from tests.summary.random_tables import NAMES, NUMBERS

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_TIMES = re.compile(rf"(?:\d+ )?{_MONTH} \d{{4}}|\d{{4}}-\d\d-\d\d|(?<![\d,.])\d{{4}}|\(?row \d+\)?")
_FIGURE = re.compile(r"(about )?(-?\d(?:[\d,]*\d)?(?:\.\d+)?)( million| billion| trillion)?")
_SCALES = {"": 1, " million": 10**6, " billion": 10**9, " trillion": 10**12}
_LENGTHS = {"year": 4, "month": 7, "day": 10}


def near(value):
    return approx(value, rel=1e-9, abs=1e-9)


class Recount:
    """Each method is named for a kind. It checks `value`, and gives the figures that the text may hold."""

    def __init__(self, header, rows):
        self.header, self.database = header, sqlite3.connect(":memory:")
        columns = ", ".join(f'"{name}" {"REAL" if name in NUMBERS else "TEXT"}' for name in header)
        self.database.execute(f"CREATE TABLE t ({columns})")
        self.database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(header))})", rows)

    def check(self, statement):
        self.said, self.where = statement, statement.where or "1"
        names = [f'"{name}"' for name in statement.columns]
        figures = getattr(self, statement.kind.replace(" ", "_"))(statement.value, *names)
        for about, digits, scale in _FIGURE.findall(_TIMES.sub("", statement.text)):
            shown = Decimal(digits.replace(",", ""))
            step = float(Decimal(1).scaleb(shown.as_tuple().exponent)) * _SCALES[scale]
            shown = float(shown * _SCALES[scale])
            if about:
                assert any(abs(one - shown) <= min(step * 0.50001, abs(one) / 18) for one in figures), (shown, figures)
            else:
                assert any(shown == approx(one, rel=1e-12, abs=1e-12) for one in figures), (shown, figures)

    def rows(self, what, condition="1", rest=""):
        return self.database.execute(f"SELECT {what} FROM t WHERE {self.where} AND {condition} {rest}").fetchall()

    def one(self, what, condition="1"):
        return self.rows(what, condition)[0][0]

    def values(self, column):
        return [value for (value,) in self.rows(column, f"{column} IS NOT NULL", f"ORDER BY {column}")]

    def count(self, value, *columns):
        assert value["rows"] == self.one("count(*)")
        for name, count in value.get("distinct", {}).items():
            assert count == self.one(f'count(DISTINCT "{name}")')
        if "from" in value:
            self.span(value, columns[-1])
        return [value["rows"], *value.get("distinct", {}).values()]

    def span(self, value, column):
        assert self.one(f"min({column})").startswith(_iso(value["from"]))
        assert self.one(f"max({column})").startswith(_iso(value["to"]))
        return []

    def constant(self, value, *columns):
        assert all(self.rows(f"count(DISTINCT {one}), count(*) - count({one})") == [(1, 0)] for one in columns)
        return [self.one(one) for one in columns if one[1:-1] in NUMBERS]

    def share(self, value, column):
        counts = dict(self.rows(f"{column}, count(*)", f"{column} IS NOT NULL", "GROUP BY 1"))
        assert (value["of"], value["distinct"], value["most"]) == (
            sum(counts.values()),
            len(counts),
            max(counts.values()),
        )
        assert value["tied"] == list(counts.values()).count(value["most"])
        least = min(value["counts"].values(), default=1e9)
        assert value["counts"] == {cell: count for cell, count in counts.items() if count >= least}
        return [
            *value["counts"].values(),
            value["of"],
            len(counts),
            value["tied"],
            value["most"],
            100 * value["most"] / value["of"],
        ]

    def flags(self, value, column):
        yes = self.one("count(*)", f"{column} = 'yes'")
        assert list(value["yes"].values()) == [yes]
        assert value["of"] == self.one(f"count({column})" if self.one("count(*)", f"{column} = 'no'") else "count(*)")
        return [yes, value["of"], 100 * yes / value["of"]]

    def group(self, value, column):
        assert value["rows"] == self.one("count(*)")
        return [value["rows"], value["of"], 100 * value["rows"] / value["of"]]

    def total(self, value, column):
        count, total, mean = self.rows(f"count({column}), sum({column}), avg({column})")[0]
        median = statistics.median(self.values(column))
        figures = {"count": count, "total": total, "mean": mean, "median": median}
        self._may_combine(column, "total" in value)
        assert {key: value[key] for key in figures if key in value} == near(
            {k: v for k, v in figures.items() if k in value}
        )
        return list(figures.values())

    average = total

    def _may_combine(self, column, is_total):
        if is_total:
            assert column not in ('"Price"', '"Margin (%)"')
            if column == '"Population"' and self.header[0] == "Region":
                assert self.said.kind in ("trend", "drivers") or self.one('count(DISTINCT "Year")') == 1
        if "Currency" in self.header and column in ('"Sales"', '"Price"'):
            assert self.one('count(DISTINCT "Currency")', f"{column} IS NOT NULL") == 1
        assert self.header[0] != "Name" or not self.one("count(*)", "Name = 'Subtotal'")

    def ranking(self, value, column):
        figures, values = self.total(value, column), self.values(column)
        for end, order in (("highest", "DESC"), ("lowest", "ASC")):
            said = [(level["value"], level["count"]) for level in value.get(end, ())]
            assert (
                said
                == self.rows(f"{column}, count(*)", f"{column} IS NOT NULL", f"GROUP BY 1 ORDER BY 1 {order}")[
                    : len(said)
                ]
            )
            figures += [figure for level in said for figure in level]
        if "others" in value:
            apart = [level["value"] for level in value.get("highest") or value["lowest"]]
            rest = [one for one in values if one not in apart]
            assert value["others"] == {"count": len(rest), "low": rest[0], "high": rest[-1]}
            figures += value["others"].values()
        self._check_names(column, [level["value"] for end in ("highest", "lowest") for level in value.get(end, ())])
        return figures

    range = outlier = ranking

    def _check_names(self, column, values):
        cited = dict(self.rows(f"rowid, {column}", f"rowid IN ({', '.join(map(str, self.said.rows))})"))
        assert len(cited) == len(self.said.rows) and set(cited.values()) == set(values)
        if self.header[0] == "Name":
            by_name = dict(self.rows(f"Name, {column}"))
            named = [by_name[word] for word in re.findall(r"\w+", self.said.text) if word in NAMES]
            assert set(named) <= set(values)
            if self.said.kind != "outlier":
                assert named == sorted(named, reverse=self.said.kind == "ranking")

    def concentration(self, value, column):
        values = self.values(column)
        self._may_combine(column, True)
        assert values[0] >= 0 and values[-value["count"] - 1] < values[-value["count"]]
        assert value["percent"] == near(100 * sum(values[-value["count"] :]) / sum(values))
        return [value["count"], value["percent"]]

    def composition(self, value, whole, first, second):
        total, largest, other = self.rows(f"sum({whole}), sum({first}), sum({second})")[0]
        assert [value["total"], *value["parts"].values()] == [total, largest, other] and largest > other
        return [100 * largest / total, 100 * other / total]

    def group_totals(self, value, column, category):
        is_total, least = self.said.kind == "group totals", value.get("least_rows", 1)
        self._may_combine(column, is_total)
        what = f"{category}, {'sum' if is_total else 'avg'}({column})"
        groups = dict(self.rows(what, f"{category} IS NOT NULL", f"GROUP BY 1 HAVING count({column}) >= {least}"))
        figures = [least]
        for end, extreme in (("highest", max(groups.values())), ("lowest", min(groups.values()))):
            assert value[end]["value"] == near(extreme)
            assert set(value[end]["groups"]) == {cell for cell, one in groups.items() if one == near(extreme)}
            figures += [extreme, len(value[end]["groups"])]
        return [*figures, 100 * figures[1] / (self.one(f"sum({column})") or 1)]

    group_means = group_totals

    def correlation(self, value, one, other):
        pairs = self.rows(f"{one}, {other}", f"{one} IS NOT NULL AND {other} IS NOT NULL")
        assert value["correlation"] == near(statistics.correlation(*zip(*pairs, strict=True)))
        assert ("lower (" in self.said.text) == (value["correlation"] < 0)
        return [value["correlation"]]

    def _by_period(self, what, time, grain, condition="1"):
        """Where the text says so, less a part period at either end."""
        period = f"substr({time}, 1, {_LENGTHS[grain]})"
        return dict(self.rows(f"{period}, {what}", f"{time} IS NOT NULL AND {condition}", "GROUP BY 1 ORDER BY 1"))

    def trend(self, value, column, time):
        self._may_combine(column, value["of"] == "totals")
        what = f"{'sum' if value['of'] == 'totals' else 'avg'}({column})"
        every = self._by_period(what, time, value["grain"], f"{column} IS NOT NULL")
        first, last = _iso(value["first"]["time"]), _iso(value["last"]["time"])
        points = {period: one for period, one in every.items() if first <= period <= last}
        assert len(every) - len(points) <= 2 * ("whole" in self.said.text)
        assert [value["first"]["value"], value["last"]["value"]] == near([points[first], points[last]])
        figures = self._moved(points[first], points[last]) + value.get("rows", [])
        for name, extreme in (("peak", max(points.values())), ("low", min(points.values()))):
            if name in value:
                assert list(map(_iso, value[name]["times"])) == [
                    at for at, one in points.items() if one == near(extreme)
                ]
                figures += [extreme, len(value[name]["times"])]
        return figures

    def _moved(self, before, after):
        assert ("stood" if before == near(after) else "rose" if after > before else "fell") in self.said.text
        shares = [100 * abs(after - before) / before] if before > 0 and "Margin (%)" not in self.said.columns else []
        return [before, after, abs(after - before), *shares]

    def years(self, value, first, last):
        function, both = "sum" if value["of"] == "totals" else "avg", f"{first} + {last} IS NOT NULL"
        before, after, count = self.rows(f"{function}({first}), {function}({last}), count(*)", both)[0]
        assert [value["first"], value["last"], value["count"]] == near([before, after, count])
        return [*self._moved(before, after), count]

    def step(self, value, column, time):
        points = self.rows(f"{time}, {column}", f"{column} IS NOT NULL", "ORDER BY 1")
        (start, before), (_, after) = max(pairwise(points), key=lambda pair: abs(pair[1][1] - pair[0][1]))
        assert start.startswith(_iso(value["from"])) and value["change"] == near(after - before)
        assert ("a rise" in self.said.text) == (after > before)
        return [abs(after - before)]

    def drivers(self, value, column, time, category):
        what = f"{category}, {'sum' if value['of'] == 'totals' else 'avg'}({column})"
        given = f"{category} IS NOT NULL AND {column} IS NOT NULL"
        before, after = (
            dict(self.rows(what, f"{given} AND {time} LIKE '{_iso(value[end])}%'", "GROUP BY 1"))
            for end in ("from", "to")
        )
        cells = before.keys() & after.keys() if "at both times" in self.said.text else before | after
        moves = {cell: after.get(cell, 0) - before.get(cell, 0) for cell in cells}
        for word, extreme in (("rise", max(moves.values())), ("fall", min(moves.values()))):
            if word in value:
                assert set(value[word]["groups"]) == {cell for cell, move in moves.items() if move == near(extreme)}
                assert value[word]["change"] == near(extreme) and (extreme > 0) == (word == "rise")
        return [abs(max(moves.values())), abs(min(moves.values()))]

    def busiest(self, value, time):
        counts = list(self._by_period("count(*)", time, value["grain"]).items())
        inner = counts[1:-1] if "whole" in self.said.text else counts
        assert all(dict(counts)[_iso(label)] == value["count"] for label in value["times"])
        assert all(count < value["count"] or at in map(_iso, value["times"]) for at, count in inner)
        return [value["count"]]

    def skipped(self, value, time):
        periods = list(self._by_period("count(*)", time, value["grain"]))
        days = "WITH RECURSIVE d(day) AS (SELECT ? UNION ALL SELECT date(day, '+1 day') FROM d WHERE day < ?)"
        ends = [(period + "-01-01")[:10] for period in (periods[0], periods[-1])]
        every = self.database.execute(f"{days} SELECT DISTINCT substr(day, 1, {len(periods[0])}) FROM d", ends)
        missing = [period for (period,) in every if period not in periods]
        assert (value["count"], _iso(value["first"])) == (len(missing), missing[0])
        return [len(missing)]

    def comparison(self, value, column):
        cells = [cell for (cell,) in self.rows(column)]
        if column[1:-1] not in NUMBERS:
            return []
        self._may_combine(column, "total" in value)
        assert value["values"] == cells
        low, *_, high = sorted([cell for cell in cells if cell is not None] * 2)
        cells.append(self.one(f"sum({column})"))
        return [*filter(lambda cell: cell is not None, cells), high - low, 100 * (high - low) / low if low > 0 else low]

    def blanks(self, value, *columns):
        assert value["blanks"] == {one[1:-1]: self.one(f"count(*) - count({one})") for one in columns}
        return [*value["blanks"].values(), value["of"]]

    def empty(self, value, *columns):
        assert not any(self.one(f"count({one})") for one in columns)
        return [len(columns) - 3]

    def units(self, value, column, *_):
        assert value["units"] == len(self.rows('DISTINCT "Currency"', f"{column} IS NOT NULL"))
        return [value["units"], *self.values(column)]

    def subtotals(self, value, column):
        assert self.rows(column) == [("Subtotal",)] * value["rows"]
        return [value["rows"]]


KINDS = {name.replace("_", " ") for name in vars(Recount) if name[0] != "_"} - {"check", "rows", "one", "values"}


def _iso(label):
    """ "2020-03" for "March 2020"."""
    pattern, length = {1: ("%Y", 4), 2: ("%B %Y", 7), 3: ("%d %B %Y", 10)}[len(label.split())]
    return datetime.strptime(label, pattern).isoformat()[:length]
