"""Table2Seq (Bao et al. 2018). Its ablations, Table2Seq++ and TC-NLM are fields of the config."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, logsigmoid

from rowtell.papers.nn.batch import PAD, UNKNOWN, RowBatch
from rowtell.papers.nn.network import Network, Output, Tensors, sources_of
from rowtell.papers.nn.stepwise import Stepwise
from rowtell.train.dropout import Dropout
from rowtell.train.masks import IMPOSSIBLE, blocked


@dataclass(frozen=True)
class Table2SeqConfig:
    embedding_size: int = 300
    hidden_size: int = 500
    attention_size: int = 256
    dropout: float = 0.3
    attention: bool = True
    copying: bool = True
    copy_attributes: bool = False
    use_global: bool = True
    use_local: bool = True


class Table2Seq(Network):
    """Reads the inputs `cells` and `attributes`, both [B, N] ids."""

    def __init__(self, config: Table2SeqConfig, words: int, cells: int, attributes: int) -> None:
        super().__init__()
        self.config = config
        embedding, hidden = config.embedding_size, config.hidden_size
        context = hidden * config.attention
        self.words = nn.Embedding(words, embedding)
        self.cells = nn.Embedding(cells, embedding)
        self.attributes = nn.Embedding(attributes, embedding)
        self.column = nn.Linear(2 * embedding, hidden)
        self.decoder = nn.GRUCell(embedding + context, hidden)
        if config.attention:
            self.key = nn.Linear(hidden, config.attention_size)
            self.query = nn.Linear(2 * hidden, config.attention_size, bias=False)
            self.importance = nn.Linear(config.attention_size, 1, bias=False)
        if config.copy_attributes:
            self.attribute_state = nn.Linear(embedding, hidden)
        features = embedding + hidden + context + hidden * config.use_global + embedding * config.use_local
        if config.copying:
            self.gate = nn.Linear(features, 1)
        self.readout = nn.Linear(features, embedding)
        self.vocabulary = nn.Linear(embedding, words)
        self.dropout = Dropout(config.dropout)
        for parameter in self.parameters():
            if parameter.dim() == 1:
                nn.init.zeros_(parameter)
            else:
                nn.init.xavier_normal_(parameter)
        for table in (self.words, self.cells, self.attributes):
            nn.init.normal_(table.weight, std=0.1)

    def start(self, batch: RowBatch) -> tuple[Tensors, Tensors]:
        attributes = self.attributes(batch.inputs["attributes"])
        # h_i = tanh(W_e [e^c_i; e^a_i] + b_e), and s_0 is their mean, whatever their order.
        states = torch.tanh(self.column(self.dropout(torch.cat([self.cells(batch.inputs["cells"]), attributes], 2))))
        present = batch.columns.unsqueeze(2)
        whole_row = (states * present).sum(1) / present.sum(1)
        if self.config.copy_attributes:
            states = torch.cat([states, torch.tanh(self.attribute_state(attributes))], 1)
            attributes = attributes.repeat(1, 2, 1)
        keys = self.key(states) if self.config.attention else states
        return (states, keys, attributes, whole_row, batch.copy_ids), (whole_row, torch.zeros_like(whole_row))

    def steps(self, previous: Tensor, memory: Tensors, state: Tensors) -> tuple[Output, Tensors]:
        states, keys, attributes, whole_row, copy_ids = memory
        words = self.dropout(self.words(previous.masked_fill(previous >= self.words.num_embeddings, UNKNOWN)))
        decoded, attention, state = self._recur(words, states, keys, blocked(copy_ids != PAD), state)
        parts = [words, decoded]
        if self.config.use_global:
            parts.append(whole_row.unsqueeze(1).expand(-1, previous.size(1), -1))
        if self.config.use_local:
            # l_{t-1} is the attribute that the last word came from, or <unk_a>.
            sources = sources_of(previous, copy_ids)
            parts.append(sources @ attributes + (1 - sources.sum(2, keepdim=True)) * self.attributes.weight[UNKNOWN])
        features = self.dropout(torch.cat(parts, 2))
        generate = self.vocabulary(self.dropout(torch.tanh(self.readout(features)))).log_softmax(2)
        if not self.config.copying:
            return Output(generate, torch.full_like(attention, IMPOSSIBLE), attention.exp()), state
        # p_t = g_t α_t + (1 - g_t) β_t, where g_t = σ(W_g [y_{t-1}; s_t; c_t; s_0; l_{t-1}] + b_g).
        gate = self.gate(features)
        return Output(logsigmoid(-gate) + generate, logsigmoid(gate) + attention, attention.exp()), state

    def _recur(
        self, words: Tensor, states: Tensor, keys: Tensor, absent: Tensor, state: Tensors
    ) -> tuple[Tensor, Tensor, Tensors]:
        """[s_t; c_t] and log α_t for each step, and the last state."""
        hidden, context = state
        gru, steps = self.decoder, (words.size(1), len(words), -1)
        word_weight, context_weight = gru.weight_ih.tensor_split([words.size(2)], 1)
        from_words = linear(words.transpose(0, 1), word_weight, gru.bias_ih)
        from_hidden = Stepwise(gru.weight_hh, gru.bias_hh.expand(steps))
        hiddens, contexts, scores = [], [], []
        if self.config.attention:
            from_both = Stepwise(context_weight, from_words)
            query = Stepwise(self.query.weight, keys.new_zeros(keys.size(2)).expand(steps))
        for from_word in from_words:
            if self.config.attention:
                # The paper's s_t needs c_t and its c_t needs s_t. Here the GRU takes c_{t-1}.
                hidden = _gru(from_both(context), from_hidden(hidden), hidden)
                # α_t = softmax z(s_t, h_i, Σ_j α_{t-1,j} h_j), and that sum is c_{t-1}.
                wanted = query(torch.cat([hidden, context], 1)).unsqueeze(1)
                scores.append(self.importance(torch.tanh(keys + wanted)).squeeze(2) + absent)
                context = torch.bmm(scores[-1].softmax(1).unsqueeze(1), states).squeeze(1)
                contexts.append(context)
            else:
                hidden = _gru(from_word, from_hidden(hidden), hidden)
                scores.append(absent)
            hiddens.append(hidden)
        decoded = torch.cat([torch.stack(parts, 1) for parts in (hiddens, contexts) if parts], 2)
        return decoded, torch.stack(scores, 1).log_softmax(2), (hidden, context)


def _gru(from_input: Tensor, from_hidden: Tensor, hidden: Tensor) -> Tensor:
    """What `nn.GRUCell` does after its two linear layers."""
    (input_gates, input_new), (hidden_gates, hidden_new) = (
        side.split(2 * hidden.size(1), 1) for side in (from_input, from_hidden)
    )
    reset, keep = (input_gates + hidden_gates).sigmoid().chunk(2, 1)
    return torch.lerp(torch.addcmul(input_new, reset, hidden_new).tanh(), hidden, keep)
