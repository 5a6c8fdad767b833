"""The Base network of Liu, Wei and Wang (2019). AlignNet is this network, fed attributes that were aligned first."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from rowtell.papers.nn.batch import PAD, UNKNOWN, RowBatch
from rowtell.papers.nn.lstm import LSTM, BiLSTM
from rowtell.papers.nn.network import Network, Output, Tensors, sources_of
from rowtell.train.dropout import Dropout
from rowtell.train.masks import blocked


@dataclass(frozen=True)
class BaseConfig:
    pair_size: int = 100
    encoder_size: int = 100
    """For each direction. The decoder's state is twice this."""
    token_size: int = 25
    copy_size: int = 50
    dropout: float = 0.0
    copy_retrieved: bool = False


class Base(Network):
    """Reads `attributes` and `cells`, [B, N, D] frozen vectors, and for targ-copy `retrieved`, [B, R, 2D]."""

    def __init__(self, config: BaseConfig, words: int, vector_size: int) -> None:
        super().__init__()
        self.config = config
        pair, hidden = config.pair_size, 2 * config.encoder_size
        kinds = 3 if config.copy_retrieved else 2
        step = config.token_size + hidden + pair
        self.pair = nn.Linear(2 * vector_size, pair)
        self.encoder = BiLSTM(pair, config.encoder_size)
        self.words = nn.Embedding(words, config.token_size)
        self.copied_word = nn.Linear(pair + vector_size, config.token_size)
        self.bilinear = nn.Linear(pair, pair, bias=False)
        self.decoder = LSTM(config.token_size + pair, hidden)
        self.vocabulary = nn.Linear(hidden, words)
        # Equation 3, one network for each kind of thing. Its first layer is split into the step's and the thing's part.
        self.copy_queries = nn.ModuleList(nn.Linear(step, config.copy_size, bias=False) for _ in range(kinds))
        self.copy_keys = nn.ModuleList(nn.Linear(pair + vector_size, config.copy_size) for _ in range(kinds))
        self.copy_scores = nn.ModuleList(nn.Linear(config.copy_size, 1) for _ in range(kinds))
        self.dropout = Dropout(config.dropout)
        if config.copy_retrieved:
            self.sentence_encoder = BiLSTM(2 * vector_size, pair // 2)

    def pairs(self, attributes: Tensor, cells: Tensor) -> Tensor:
        """v_i = FFN_e([e^a_i; e^c_i])"""
        return torch.tanh(self.pair(torch.cat([attributes, cells], -1)))

    def start(self, batch: RowBatch) -> tuple[Tensors, Tensors]:
        attributes, cells = self.dropout(batch.inputs["attributes"]), self.dropout(batch.inputs["cells"])
        pairs, present = self.pairs(attributes, cells), batch.columns
        whole_row = self.encoder(pairs, present.sum(1))[1]
        things = [torch.cat([pairs, cells], 2), torch.cat([pairs, attributes], 2)]
        if self.config.copy_retrieved:
            retrieved, in_sentence = self.dropout(batch.inputs["retrieved"]), batch.copyable[2] != PAD
            sentence = self.sentence_encoder(retrieved, in_sentence.sum(1))[0]
            things.append(torch.cat([sentence, retrieved[..., cells.size(2) :]], 2))
            pairs, present = torch.cat([pairs, sentence], 1), torch.cat([present, in_sentence], 1)
        keys = [layer(thing) for layer, thing in zip(self.copy_keys, things, strict=True)]
        as_words = self.copied_word(torch.cat(things, 1))
        context = (pairs * present.unsqueeze(2)).sum(1) / present.sum(1, keepdim=True)
        memory = (pairs, self.bilinear(pairs), blocked(present), as_words, batch.copy_ids, *keys)
        return memory, (whole_row, torch.zeros_like(whole_row), context)

    def steps(self, previous: Tensor, memory: Tensors, state: Tensors) -> tuple[Output, Tensors]:
        pairs, attention_keys, absent, as_words, copy_ids, *keys = memory
        hidden, cell, context = state
        words = self.words(previous.masked_fill(previous >= self.words.num_embeddings, UNKNOWN))
        words = words + sources_of(previous, copy_ids) @ as_words
        contexts = []
        for _ in range(previous.size(1)):
            # Equation 2 as printed: α_t comes from m_{t-1}, not from the decoder's state.
            weights = torch.baddbmm(absent.unsqueeze(1), context.unsqueeze(1), attention_keys.mT).softmax(2)
            context = torch.bmm(weights, pairs).squeeze(1)
            contexts.append(context)
        inputs = torch.cat([words, torch.stack(contexts, 1)], 2)
        states, hidden, cell = self.decoder(inputs, hidden, cell)
        states = self.dropout(states)
        features = torch.cat([inputs, states], 2)
        scores = [
            score(torch.tanh(query(features).unsqueeze(2) + key.unsqueeze(1))).squeeze(3)
            for query, key, score in zip(self.copy_queries, keys, self.copy_scores, strict=True)
        ]
        copy = torch.cat(scores, 2) + blocked(copy_ids != PAD).unsqueeze(1)
        joint = torch.cat([self.vocabulary(states), copy], 2).log_softmax(2)
        generate, copy = joint.split([self.words.num_embeddings, copy.size(2)], 2)
        return Output(generate, copy, copy.softmax(2)), (hidden, cell, context)
