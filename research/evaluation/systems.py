"""Rowtell, its variants, and the baselines that stand beside it."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import rowtell
from rowtell.files import cache_folder
from rowtell.models.engine import load_engine
from rowtell.models.folder import open_folder
from rowtell.planner.column import read_columns
from rowtell.planner.model import SHIPPED, PhraseModel
from rowtell.planner.plain import plain_phrase
from rowtell.plans import ColumnPlan
from rowtell.plans.template import phrase_fault

LANGUAGE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
_INSTRUCTION = "Describe this table row in plain English sentences. State every value, and add nothing.\n\n"
_BATCH = 16

Row = Sequence[tuple[str, str]]
System = Callable[[Sequence[Row]], list[str]]


def plain_plan(table: rowtell.Table, plan: rowtell.Plan) -> rowtell.Plan:
    """The same subject and sentences, with every phrase plain."""
    columns: dict[str, ColumnPlan] = {
        column.name: replace(plan.columns[column.name], phrase=plain_phrase(column), source="plain", runners_up=())
        for column in read_columns(table.columns, table.sample)
    }
    return replace(plan, columns=columns)


def unranked_plan(table: rowtell.Table, plan: rowtell.Plan) -> rowtell.Plan:
    """The same subject and sentences, with the model's likeliest well-formed phrase, neither checked nor reranked."""
    columns = [column for column in read_columns(table.columns, table.sample) if column.name not in plan.subject]
    changed: dict[str, ColumnPlan] = {}
    for column, beam in zip(columns, _phrase_model().candidates(plan.noun, columns), strict=True):
        fitting = (
            c.phrase for c in beam if not phrase_fault(c.phrase) and ("{}" not in c.phrase) == (column.kind == "flag")
        )
        phrase = next(fitting, plain_phrase(column))
        changed[column.name] = replace(plan.columns[column.name], phrase=phrase, source="model", runners_up=())
    return replace(plan, columns={**plan.columns, **changed})


@cache
def _phrase_model() -> PhraseModel:
    return PhraseModel(load_engine(open_folder(SHIPPED)))


def by_plan(model: str | None, only_plain: bool = False) -> System:
    """Each row is a table of its own, whose first column is the subject."""

    def describe(row: Row) -> str:
        table = rowtell.read_table([dict(row)], missing=[])
        plan = rowtell.plan(table, model=model, subject=[table.columns[0]])
        return next(rowtell.describe(table, plan=plain_plan(table, plan) if only_plain else plan).texts())

    return lambda rows: [describe(row) for row in rows]


def key_value(rows: Sequence[Row]) -> list[str]:
    return [", ".join(f"{header}: {cell}" for header, cell in row) for row in rows]


def prompted(rows: Sequence[Row]) -> list[str]:
    """A small language model, asked once for each row. It is slow, so its answers are kept."""
    prompts = [_INSTRUCTION + "\n".join(f"{header}: {cell}" for header, cell in row) for row in rows]
    path = cache_folder() / "evaluation" / f"{hashlib.sha256(repr(prompts).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        answers = [text for at in range(0, len(prompts), _BATCH) for text in _answers(prompts[at : at + _BATCH])]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(answers), encoding="utf-8")
    return json.loads(path.read_bytes())


def _answers(prompts: Sequence[str]) -> list[str]:
    tokenizer, network = _language_model()
    chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
    inputs = tokenizer.apply_chat_template(chats, add_generation_prompt=True, padding=True, return_tensors="pt")
    longest = max(len(tokenizer.encode(prompt)) for prompt in prompts)
    output = network.generate(**inputs, do_sample=False, max_new_tokens=longest + 10)
    texts = tokenizer.batch_decode(output[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
    return [" ".join(text.split()) for text in texts]


@cache
def _language_model() -> tuple[Any, Any]:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(LANGUAGE_MODEL, revision=_REVISION, padding_side="left")
    return tokenizer, AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, revision=_REVISION, dtype="float32")
