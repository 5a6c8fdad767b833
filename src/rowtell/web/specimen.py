"""One row as the editor shows it: what stands for each part of a sentence, and which side each choice takes."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from rowtell.language import is_english
from rowtell.plans import Plan
from rowtell.render.drafts import NO, Question
from rowtell.web.settings import Limits
from rowtell.web.sizes import SizedRenderer
from rowtell.web.trees import sentence_for
from rowtell.web.uploads import Upload

_BETWEEN = "\ue000"
_CHIP_LENGTH = 80


def specimen(plan: Plan, questions: Container[str | None], upload: Upload, row: int, limits: Limits) -> dict[str, Any]:
    """Columns that are left out are given too, since the next key may put one back.

    Only flags and the columns among `questions` are read as a yes or no, which is slow.
    """
    table = upload.table
    words = {"name": "{@name}", "it": "{@it}", "noun": "{@noun}", "plural": "{@plural?yes|no}"}
    if is_english(plan.language):
        words["its"] = "{@its}"
    whole = {name: plan.column(name) for name in table.columns} | dict(plan.columns)
    asking = replace(plan, columns=whole, skip=(), brief="".join(_BETWEEN + word for word in words.values()))
    renderer = SizedRenderer(asking, table, limits, brief=True)
    names = (*table.columns, *plan.computed)
    columns: dict[str, dict[str, Any]] = {name: {"sentence": sentence_for(plan, name)} for name in names}
    said: list[str] = []
    for batch in renderer.bounded(upload.rows.around([row - 1], renderer.group_key), limits.reply_characters):
        filling = renderer.fill(batch)
        said = filling.texts()[0].split(_BETWEEN)[1:]
        for name, facts in columns.items():
            text = filling.cells.shown(name)[0]
            is_asked = name in questions or plan.column(name).kind == "flag"
            answer = is_asked and filling.cells.state(Question(name, "answer"))
            facts |= {"text": text and text[:_CHIP_LENGTH], "answer": answer != NO if answer else None}
            facts["is_one"] = text in ("1", "-1")
    language = renderer.binding.language
    return {
        "columns": list(columns.items()),
        "words": dict(zip(words, said, strict=False)),
        "separators": {joiner: language.separators(3, joiner) for joiner in ("and", "or")},
    }
