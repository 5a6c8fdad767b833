"""Scores that need no judge: overlap with people's sentences, and entailment."""

from pathlib import Path

from research.evaluation import systems, triples
from research.experiments.entailment import Judge, fixed_sample, premise
from rowtell.train.metrics.scores import score

ROWS = 64
"""From each set, the same for every system. The language model takes about two seconds for each."""


def automatic_scores(data: Path) -> list[dict[str, object]]:
    judge = Judge()
    compared = {
        "Rowtell": systems.by_plan(None),
        "`plain` alone": systems.by_plan("none", only_plain=True),
        "`key: value`": systems.key_value,
        "SmolLM2-360M-Instruct": systems.prompted,
    }
    records = []
    for name in triples.SETS:
        examples = triples.examples(name, data)
        examples = [examples[index] for index in fixed_sample(len(examples), ROWS)]
        rows = [example.pairs for example in examples]
        for system, describe in compared.items():
            texts = describe(rows)
            scores = score(texts, examples)
            entailed = judge.entailed([(premise(row), text) for row, text in zip(rows, texts, strict=True)])
            kept = sum(all(cell in text for _, cell in row) for row, text in zip(rows, texts, strict=True))
            figures = {"BLEU": scores.bleu, "chrF": scores.chrf, "PARENT": scores.parent, "Entailed %": entailed}
            records.append({"Set": name, "System": system, **figures, "Every cell kept %": 100 * kept / len(rows)})
    return records
