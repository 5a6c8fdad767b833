"""Where one of the papers' models looked for each token of a row's sentence."""

from typing import Any

from rowtell.papers.traced import TracedSentence, TracingModel
from rowtell.train.datasets.example import Example


def explanation(model: TracingModel, example: Example) -> dict[str, Any]:
    """`attention[t][s]` is the weight of `sources[s]` at `tokens[t]`. `alignment` is null but for AlignNet."""
    (sentence,) = model.write([example]) if example.pairs else [TracedSentence([])]
    columns = (*(None for _ in example.caption), *example.attributes)
    place = {source: index for index, source in enumerate(sentence.sources)}
    return {
        "text": model.set_out(sentence)[0],
        "tokens": [
            {
                "text": token.source.text if token.source else token.text,
                "source": token.source and place.get(token.source),
            }
            for token in sentence.tokens
        ],
        "sources": [
            {
                "column": columns[s.column],
                "kind": "caption" if columns[s.column] is None else s.kind,
                "text": s.text,
            }
            for s in sentence.sources
        ],
        "attention": [[round(weight, 4) for weight in weights] for weights in sentence.attention],
        "alignment": sentence.alignment,
    }
