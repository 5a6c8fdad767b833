"""A plan, or the built-in planner, as something that can be scored like a row model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rowtell.description import Description
from rowtell.plans import Plan
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from rowtell.table import Table
from rowtell.train.datasets.example import WORD, Example


def built_in_plan(table: Table) -> Plan:
    from rowtell.planner.builtin import make_plan
    from rowtell.planner.options import PlanOptions
    from rowtell.planner.profile import profile_of

    return make_plan(profile_of(table), PlanOptions())


@dataclass(frozen=True)
class PlanModel:
    plan: Plan | None = None
    """With none, the built-in planner words each table. A table is the rows that share headers and a caption."""

    def predict(self, examples: Sequence[Example]) -> list[str]:
        examples = list(examples)
        tables: dict[tuple[object, ...], list[int]] = {}
        for index, example in enumerate(examples):
            tables.setdefault((example.attributes, example.caption), []).append(index)
        texts = [""] * len(examples)
        for indexes in tables.values():
            for index, found in zip(indexes, self._described([examples[at] for at in indexes]), strict=True):
                texts[index] = _tokenised(found) if examples[index].tokenised else found.text
        return texts

    def _described(self, examples: Sequence[Example]) -> list[Description]:
        from rowtell.render.groups import whole_groups
        from rowtell.render.renderer import Renderer

        options = ReadOptions(caption=": ".join(filter(None, examples[0].caption)) or None)
        table = table_from_rows(examples[0].attributes, [example.cells for example in examples], options)
        plan = self.plan or built_in_plan(table)
        # A plan that was made from examples skips their column, which these rows no longer have.
        renderer = Renderer(replace(plan, skip=tuple(name for name in plan.skip if name in table.columns)), table)
        batches = whole_groups(table.source.batches(), renderer.group_key)
        return [description for batch in batches for description in renderer.descriptions(batch)]


def _tokenised(description: Description) -> str:
    """The text with spaces around the punctuation of its wording. Its cells are already as their source has them."""
    text, words, done = description.text, [], 0
    for span in sorted((span for span in description.spans if span.kind == "cell"), key=lambda span: span.start):
        words += [*WORD.findall(text, done, span.start), text[span.start : span.end]]
        done = span.end
    return " ".join(words + WORD.findall(text, done))
