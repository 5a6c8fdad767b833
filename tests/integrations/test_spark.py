import os
import sys
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest

import rowtell

pytest.importorskip("pyspark", reason="needs the spark extra")

from rowtell.integrations import spark as on_spark

GROUPED = 'version = 2\ngroup_by = ["id"]\nsentences = ["It is {id}."]'


def test_executors_give_the_local_result_with_no_model(spark):
    def with_process(pieces):
        loaded = " ".join(name for name in ("ctranslate2", "rowtell.planner") if name in sys.modules)
        for piece in pieces:
            columns = [piece["id"], piece["description"], [os.getpid()] * len(piece), [loaded] * len(piece)]
            yield pa.record_batch(columns, names=["id", "text", "process", "loaded"])

    frame = spark.range(0, 30_000, numPartitions=2).selectExpr(
        "id",
        "if(id % 5 = 0, null, id % 4) as rooms",
        "id / 8 as price",
        "id % 3 = 0 as is_sold",
        "if(id < 15000, elt(1 + id % 3, 'EU', 'AS', 'NA'), 'NA') as region",
    )
    plan = on_spark.plan(frame, model="none")
    described = on_spark.describe(frame, model="none")
    assert described.columns == [*frame.columns, "description"]
    result = described.mapInArrow(with_process, "id long, text string, process long, loaded string").toArrow()
    assert result["text"].to_pylist() == list(rowtell.describe(frame.toArrow(), plan=plan).texts())
    assert "NA" in result["text"][-1].as_py()
    assert len(set(result["process"].to_pylist()) - {os.getpid()}) == 2
    assert set(result["loaded"].to_pylist()) == {""}


def test_a_small_frame_of_many_types_is_planned_as_it_is_locally(spark):
    schema = (
        "name string, born date, fee decimal(6,2), tags array<string>, home struct<city:string>, description string"
    )
    rows = [("Zoë {0}", date(2001, 2, 3), Decimal("4.50"), ["a", "b"], ("Oslo",), "Kind."), ("Ann", *[None] * 5)]
    frame = spark.createDataFrame(rows, schema)
    options = {"model": "none", "tidy": True, "subject": "name"}
    result = on_spark.describe(frame, **options).collect()
    assert [row["description 2"] for row in result] == list(rowtell.describe(frame.toArrow(), **options).texts())
    assert [tuple(row[:-1]) for row in result] == rows
    assert on_spark.describe(frame.limit(0), model="none").collect() == []


@pytest.mark.parametrize(("zone", "offset"), [("Asia/Tokyo", "+09:00"), ("+05:30", "+05:30")])
def test_odd_names_and_the_time_zone_of_the_session(spark, zone, offset):
    spark.conf.set("spark.sql.session.timeZone", zone)
    frame = spark.sql("SELECT 'Ann' AS `a.b`, 1 AS n, 2 AS n, TIMESTAMP '2024-03-01 01:30:00' AS `at`")
    assert on_spark.sample(frame)["at"].to_pylist() == [f"2024-03-01 01:30:00{offset}"]
    plan = rowtell.Plan.from_toml('version = 2\nsentences = ["{a.b} has {n} and {n 2} at {at}."]')
    described = on_spark.describe(frame, plan=plan)
    assert described.columns == ["a.b", "n", "n", "at", "description"]
    assert described.collect()[0][-1] == f"Ann has 1 and 2 at 2024-03-01 01:30:00{offset}."


def test_what_spark_cannot_do_is_refused(spark):
    with pytest.raises(rowtell.RowtellError, match="order of the rows"):
        on_spark.describe(spark.range(3), vary=0)
    with pytest.raises(rowtell.RowtellError, match=r"frame\.filter"):
        on_spark.describe(spark.range(3), where="id > 1")
    with pytest.raises(rowtell.RowtellError, match="group_by"):
        on_spark.describe(spark.range(3), plan=rowtell.Plan.from_toml(GROUPED))
    with pytest.raises(rowtell.RowtellError, match="foreachBatch"):
        on_spark.describe(spark.readStream.format("rate").load())
