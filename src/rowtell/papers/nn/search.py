"""Beam search over a batch of rows. A row's result does not depend on the rows beside it."""

from dataclasses import dataclass
from typing import NamedTuple

import torch

from rowtell.papers.nn.batch import END, PAD, START, UNKNOWN, RowBatch
from rowtell.papers.nn.network import Network, probabilities

_NEVER = float("-inf")
_WORTH_DROPPING = 0.3
"""The share of a batch that must be finished before it pays to copy the rest."""


@dataclass(frozen=True)
class BeamSettings:
    beam: int = 5
    max_length: int = 20
    length_penalty: float = 1.0
    """Finished sentences compete by log-probability over length to this power."""
    write_unknown: bool = False


class Beam(NamedTuple):
    """One row's sentences as search left them. The length penalty only chooses among these."""

    sentences: list[list[int]]
    """Ids, with END if the sentence came to it, and then PAD."""
    log_probabilities: list[float]

    def best(self, length_penalty: float) -> list[int]:
        scores = [score / max(1, len(ids) - ids.count(PAD)) ** length_penalty for ids, score in zip(*self, strict=True)]
        return [word for word in self.sentences[scores.index(max(scores))] if word not in (PAD, END)]


@torch.no_grad()
def beam_search(network: Network, batch: RowBatch, search: BeamSettings) -> list[Beam]:
    """A finished sentence keeps its place in the beam while it earns it."""
    beam, device = search.beam, batch.target.device
    open_rows = torch.arange(len(batch.target), device=device)
    spread = open_rows.repeat_interleave(beam)
    memory, state = (tuple(tensor[spread] for tensor in tensors) for tensors in network.start(batch))
    copy_ids = batch.copy_ids[spread]
    written = torch.full((len(spread), 1), START, device=device)
    scores = torch.full((len(open_rows), beam), _NEVER, device=device)
    scores[:, 0] = 0
    finished = torch.zeros_like(spread, dtype=torch.bool)
    results = [Beam([], []) for _ in range(len(open_rows))]
    for step in range(search.max_length):
        output, state = network.steps(written[:, -1:], memory, state)
        choices = probabilities(output, copy_ids).squeeze(1)
        choices[:, START] = 0
        if not search.write_unknown:
            choices[:, UNKNOWN] = 0
        if step == 0:
            choices[:, END] = 0
        choices.masked_fill_(finished.unsqueeze(1), 0)
        choices[:, PAD] = finished
        scores, chosen = (scores.view(-1, 1) + choices.log()).view(len(open_rows), -1).topk(beam)
        places = torch.arange(len(open_rows) * beam, device=device).view(-1, beam)
        parents = (places[:, :1] + chosen // choices.size(1)).flatten()
        words = (chosen % choices.size(1)).flatten()
        written = torch.cat([written[parents], words.unsqueeze(1)], 1)
        finished = (words == END) | (words == PAD) | (scores.flatten() == _NEVER)
        last = step == search.max_length - 1
        done = finished.view(-1, beam).all(1) | last
        # Dropping finished rows saves a CPU work, but would make a GPU wait at every step.
        if last or (device.type == "cpu" and done.sum() >= len(done) * _WORTH_DROPPING):
            ended = written.view(len(open_rows), beam, -1)[done, :, 1:]
            for row, *found in zip(open_rows[done].tolist(), ended.tolist(), scores[done].tolist(), strict=True):
                results[row] = Beam(*found)
            if done.all():
                break
            kept = places[~done].flatten()
            open_rows, scores = open_rows[~done], scores[~done]
            written, finished, parents, copy_ids = written[kept], finished[kept], parents[kept], copy_ids[kept]
            memory = tuple(tensor[kept] for tensor in memory)
        state = tuple(tensor[parents] for tensor in state)
    return results
