import pyarrow as pa
import pytest

import rowtell

pytest.importorskip("pyspark", reason="needs the spark extra")

from rowtell.integrations import spark as on_spark
from rowtell.summary import queries


def test_spark_gives_the_local_summary_and_collects_few_rows(spark, monkeypatch):
    spark.conf.set("spark.sql.shuffle.partitions", "2")
    frame = spark.range(0, 6000, numPartitions=2).selectExpr(
        "concat('A-', id) as order_id",
        "date_add(date'2024-01-01', int(id / 30)) as order_date",
        "element_at(array('North', 'South', \"O'Hare\", 'North', null), int(id % 5) + 1) as region",
        "if(id % 50 = 0, null, id * id % 997 / 4 + id / 100) as sales",
        "id % 7 = 0 as gift",
    )
    local = rowtell.summarize(frame.toArrow())
    collected, to_arrow = [], type(frame).toArrow
    monkeypatch.setattr(type(frame), "toArrow", lambda self: collected.append(to_arrow(self)) or collected[-1])
    monkeypatch.setattr(queries, "_VALUES_SORTED", 100)
    monkeypatch.setattr("rowtell.summary.region._HEAD_CELLS", 5000)
    summary = on_spark.summarize(frame, noun="row")
    assert {"trend", "drivers", "total", "ranking", "share", "group totals", "blanks"} <= {one.kind for one in summary}
    assert [one.value for one in summary] == [one.value for one in local]
    assert all(one.rows is None for one in summary)
    assert max(map(pa.Table.__len__, collected)) < 2500
    spark.conf.unset("spark.sql.shuffle.partitions")


def test_rows_cannot_be_chosen_by_number(spark):
    with pytest.raises(rowtell.RowtellError, match="Filter the frame"):
        on_spark.summarize(spark.range(3), rows="1-2")
