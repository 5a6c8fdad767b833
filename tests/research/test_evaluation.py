import json
import re
from pathlib import Path

import pytest

from research.evaluation.packets import write_packet
from research.evaluation.replies import advance, validity
from research.evaluation.scores import STORED, Judged
from research.evaluation.systems import key_value, system
from research.evaluation.tables import cases
from tests.llm.shop import TABLE, reply

pytestmark = pytest.mark.filterwarnings("ignore::rowtell.RowtellWarning")


def test_requests_become_plans_a_blind_packet_and_scores(tmp_path):
    (tmp_path / "bikes.csv").write_bytes(TABLE)
    record = {"file": "bikes.csv", "row": "a bike", "subjects": [["Name"]], "meanings": {"W": "races won"}}
    (tmp_path / "tables.jsonl").write_text(json.dumps(record | {"split": "tune"}))
    (case,), folder, packet = cases(tmp_path, "tune"), tmp_path / "secret", tmp_path / "round"
    for text in (reply({3: "It has {Wins}."}), reply()):
        (request,) = advance(case, folder, None)
        assert "races won" not in request.read_text()
        request.with_name(request.name.replace("request", "reply")).write_text(text)
    assert not advance(case, folder, None)
    assert list(validity([case], folder, None).values()) == [1, 0, 0, 1, 0]

    write_packet(packet, "tune", [case], {"pairs": key_value, "secret": system(str(folder))}, 1)
    page = (packet / "packet-1.md").read_text()
    assert "races won" in page and "secret" not in page
    with pytest.raises(SystemExit, match="4 texts have no verdict"):
        Judged(packet)
    marks = {"Name:": "0 2", "Cedar": "0 5", "Dogwood": "1 4 wrong"}
    lines = [f"{id} {marks[word]}" for id, word in re.findall(r"^\*\*(\S+)\*\* (\S+)", page, re.MULTILINE)]
    (packet / "verdicts-1.txt").write_text("\n".join(lines))
    assert [list(scores.values()) for scores in Judged(packet).scores().values()] == [
        [1, 2, 100, 2, 0, ""],
        [1, 2, 50, 4.5, 50, 100],
    ]


def test_the_manual_shows_the_stored_scores():
    page, stored = (Path(__file__).parents[2] / "docs/llm.md").read_text("utf-8"), json.loads(STORED.read_bytes())
    figures = (stored["report"]["llm"][key] for key in ("Nothing false %", "Mean grade", "Good %"))
    assert f"| `--llm` | {' | '.join(f'{figure:g}' for figure in figures)} |" in page
    assert f"{stored['report replies']['llm']['First reply valid %']:g}% of the tables needed no repair" in page
