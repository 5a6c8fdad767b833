"""16 clients send 2,000 mixed requests. Each carries a mark of its own, which its reply must show."""

import random
from concurrent.futures import ThreadPoolExecutor

CLIENTS, REQUESTS = 16, 125
COLUMNS = ["Name", "Height"]


def plan_for(mark):
    return {"version": 1, "subject": ["Name"], "columns": {"Height": {"phrase": f"reaches {{}} in {mark}"}}}


class Caller:
    """Each method sends one request, and checks its reply."""

    def __init__(self, client, seed):
        self.client, self.chance = client, random.Random(seed)

    def new_rows(self, mark):
        return [[f"{mark}-{row}", str(self.chance.randrange(2, 999))] for row in range(self.chance.randrange(3, 40))]

    def upload(self, mark):
        self.rows = self.new_rows(mark)
        self.table = self.client.upload("\n".join(map(",".join, [COLUMNS, *self.rows])))

    def describe(self, mark):
        rows = self.new_rows(mark)
        reply = self.client.post("/v1/describe", json={"columns": COLUMNS, "rows": rows, "plan": plan_for(mark)})
        assert [one["text"] for one in reply.json()["descriptions"]] == sentences(rows, mark)

    def describe_by_the_planner(self, mark):
        rows = self.new_rows(mark)
        records = self.client.post("/v1/describe", json={"columns": COLUMNS, "rows": rows}).json()["descriptions"]
        said = [{span["column"]: one["text"][span["start"] : span["end"]] for span in one["spans"]} for one in records]
        assert said == [dict(zip(COLUMNS, row, strict=True)) for row in rows]

    def plan(self, mark):
        body = {"columns": ["Name", mark], "rows": self.rows, "subject": ["Name"], "noun": mark}
        plan = self.client.post("/v1/plan", json=body).json()["plan"]
        assert (plan["noun"], list(plan["columns"])) == (mark, ["Name", mark])

    def window(self, mark):
        first = self.chance.randrange(len(self.rows))
        body = {"plan": plan_for(mark), "first_row": first + 1, "count": 5}
        reply = self.client.post(f"{self.table}/describe", json=body).json()
        assert reply["rows"] == self.rows[first : first + 5]
        assert [one["text"] for one in reply["descriptions"]] == sentences(reply["rows"], mark)

    def export(self, mark):
        reply = self.client.post(f"{self.table}/export", json={"plan": plan_for(mark), "format": "text"})
        assert reply.text.splitlines() == sentences(self.rows, mark)

    def mistake(self, mark):
        reply = self.client.post(f"{self.table}/describe", json={"plan": {"version": 1, "subject": [mark]}})
        assert reply.status_code == 422 and repr(mark) in reply.json()["detail"]


def sentences(rows, mark):
    return [f"{name} reaches {height} in {mark}." for name, height in rows]


def test_every_reply_belongs_to_its_own_request(served):
    def call(number):
        with served.another() as client:
            caller = Caller(client, number)
            quick = [caller.upload, caller.describe, caller.window, caller.export, caller.mistake]
            steps = [caller.plan, caller.describe_by_the_planner, *caller.chance.choices(quick, k=REQUESTS - 3)]
            caller.chance.shuffle(steps)
            for count, step in enumerate([caller.upload, *steps], 1):
                step(f"Client{number}call{count}")
        return count

    with ThreadPoolExecutor(CLIENTS) as pool:
        assert sum(pool.map(call, range(CLIENTS))) == 2000
