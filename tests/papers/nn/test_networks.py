"""Properties that hold whatever the weights are, and each paper's equations worked out for one step."""

import copy
from dataclasses import replace
from itertools import product

import pytest
import torch
from torch import sigmoid, tanh

from rowtell.papers.nn.batch import END, START, UNKNOWN, collate
from rowtell.papers.nn.lstm import BiLSTM
from rowtell.papers.nn.network import probabilities
from rowtell.papers.nn.search import BeamSettings, beam_search
from rowtell.papers.nn.stepwise import Stepwise
from rowtell.row_models.registry import ARCHITECTURES
from rowtell.train.dropout import Dropout
from tests.toy_rows import toy_dataset, toy_examples, toy_options, write_vectors

VARIANTS = [
    *((arch, {}) for arch, architecture in ARCHITECTURES.items() if "torch" in architecture.runs_on),
    ("table2seq", {"use_global": False}),
    ("table2seq", {"use_local": False}),
]
EXAMPLES = toy_examples(5, seed=3)


@pytest.fixture
def untrained(tmp_path):
    def build(arch, **settings):
        options = toy_options(arch, write_vectors(tmp_path / "vectors.txt"), 1, **settings)
        model_class, variant = ARCHITECTURES[arch].model_class(), ARCHITECTURES[arch].variant
        torch.manual_seed(0)
        model = model_class.untrained(model_class.settings_for(24, options, **variant), toy_dataset(), options.vectors)
        for parameter in model.network.parameters():
            parameter.data.normal_(std=0.4)
        model.network.eval()
        return model

    return build


def to_learn(model, examples):
    return [model.encode(example, position) for position, example in enumerate(examples)]


@pytest.mark.parametrize(("arch", "settings"), VARIANTS)
def test_probabilities_sum_to_one_and_give_the_loss(untrained, arch, settings):
    model = untrained(arch, **settings)
    twice = replace(EXAMPLES[0], cells=("in", "in"), references=("in lives in in.",))
    rows = to_learn(model, [*EXAMPLES, twice])
    batch, network = collate(rows, "cpu"), model.network_for(rows)
    total = probabilities(network(batch), batch.copy_ids)
    assert torch.allclose(total.sum(2), torch.ones(()), atol=1e-5)
    wanted = total.gather(2, batch.target.unsqueeze(2)).squeeze(2).log()
    assert torch.allclose(network.losses(batch), -(wanted * (batch.target != 0)).sum(1), atol=1e-3)


@pytest.mark.parametrize(("arch", "settings"), VARIANTS)
def test_batching_changes_no_result(untrained, arch, settings):
    model = untrained(arch, **settings)
    model.search = replace(model.search, max_length=6)
    assert model.predict(EXAMPLES) == [model.predict([example])[0] for example in EXAMPLES]


@pytest.mark.parametrize("arch", ["table2seq++", "base"])
def test_beam_1_is_greedy(untrained, arch):
    model = untrained(arch)
    for example in EXAMPLES:
        batch = collate([model.encode(example)], "cpu")
        memory, state = model.network.start(batch)
        words = [START]
        while len(words) <= 8 and words[-1] != END:
            output, state = model.network.steps(torch.tensor([words[-1:]]), memory, state)
            choices = probabilities(output, batch.copy_ids).flatten()
            choices[: END + (len(words) == 1)] = 0
            words.append(int(choices.argmax()))
        (beam,) = beam_search(model.network, batch, BeamSettings(1, 8))
        assert beam.best(1.0) == [word for word in words[1:] if word != END]


@pytest.mark.parametrize("penalty", [0.0, 1.0])
def test_a_wide_beam_finds_the_best_sentence(untrained, penalty):
    model = untrained("table2seq")
    row = model.encode(EXAMPLES[0])
    words = range(END + 1, len(model.words) + len(row.extra))
    targets = [
        *([word, END] for word in words),
        *([*pair, last] for pair in product(words, words) for last in (*words, END)),
    ]
    losses = model.network.losses(collate([replace(row, target=target) for target in targets], "cpu"))
    best = targets[(losses / torch.tensor([len(target) for target in targets]) ** penalty).argmin()]
    (beam,) = beam_search(model.network, collate([row], "cpu"), BeamSettings(len(targets), 3))
    assert beam.best(penalty) == [word for word in best if word != END]


@pytest.mark.parametrize("arch", ["table2seq", "table2seq++"])
def test_table2seq_ignores_column_order(untrained, arch):
    model, example = untrained(arch), EXAMPLES[1]
    example = replace(example, cells=(*example.cells[:2], example.cells[0]))
    swapped = replace(example, attributes=example.attributes[::-1], cells=example.cells[::-1])
    first, second = model.network.losses(collate(to_learn(model, [example, swapped]), "cpu"))
    assert torch.isclose(first, second)
    assert model.predict([example]) == model.predict([swapped])


def test_table2seq_follows_its_equations(untrained):
    model = untrained("table2seq")
    net, batch = model.network, collate(to_learn(model, EXAMPLES[:1]), "cpu")
    attributes = net.attributes(batch.inputs["attributes"][0])
    h = tanh(net.column(torch.cat([net.cells(batch.inputs["cells"][0]), attributes], 1)))
    s = s_0 = h.mean(0)
    c, found = torch.zeros_like(s), probabilities(net(batch), batch.copy_ids)[0]
    # The sentence opens with the first cell, so at the second step the local information is that cell's attribute.
    for step, (word, local) in enumerate([(START, net.attributes.weight[UNKNOWN]), (UNKNOWN, attributes[0])]):
        y = net.words.weight[word]
        s = net.decoder(torch.cat([y, c]), s)
        alpha = net.importance(tanh(net.key(h) + net.query(torch.cat([s, c])))).flatten().softmax(0)
        c = alpha @ h
        features = torch.cat([y, s, c, s_0, local])
        g, beta = sigmoid(net.gate(features)), net.vocabulary(tanh(net.readout(features))).softmax(0)
        assert torch.allclose(found[step], torch.cat([(1 - g) * beta, g * alpha]), atol=1e-6)


def test_base_follows_its_equations(untrained):
    model = untrained("base")
    net, batch = model.network, collate(to_learn(model, EXAMPLES[:1]), "cpu")
    e_a, e_c = batch.inputs["attributes"][0], batch.inputs["cells"][0]
    v = tanh(net.pair(torch.cat([e_a, e_c], 1)))
    h_0 = torch.cat([net.encoder.ahead.layer(v)[0][-1], net.encoder.back.layer(v.flip(0))[0][-1]])
    m = (net.bilinear(v) @ v.mean(0)).softmax(0) @ v
    y = net.words.weight[START]
    h = net.decoder.layer(torch.cat([y, m])[None], (h_0[None], torch.zeros_like(h_0)[None]))[0][0]
    copy_scores = [
        net.copy_scores[kind](
            tanh(net.copy_queries[kind](torch.cat([y, m, h])) + net.copy_keys[kind](torch.cat([v, e], 1)))
        )
        for kind, e in enumerate([e_c, e_a])
    ]
    expected, output = torch.cat([net.vocabulary(h), *map(torch.flatten, copy_scores)]).softmax(0), net(batch)
    assert torch.allclose(torch.cat([output.generate, output.copy], 2)[0, 0].exp(), expected, atol=1e-6)


def test_alignnet_scales_the_loss_of_the_aligned_row_by_its_score(untrained):
    model = untrained("alignnet", alignment_weight=0.5)
    row = replace(model.encode(replace(EXAMPLES[1], attributes=("Club", "Season", "Points")), 0), position=None)
    (sentence,) = model.write([row.example])
    assert [pair["aligned_to"] for pair in sentence.alignment["columns"]] == ["Team", "Year", "Goals"]
    renamed = replace(row, inputs=model.encode(EXAMPLES[1]).inputs)
    nll = model.network.losses(collate([renamed], "cpu"))[0]
    assert torch.isclose(model.learn([row]), nll * (1 + 0.5 * sentence.alignment["score"]))


@pytest.mark.parametrize("arch", ["alignnet", "base+targ-copy", "base+maml"])
def test_a_training_row_is_never_its_own_support(untrained, arch):
    model = untrained(arch)
    for position, example in enumerate(model.remembered):
        assert position not in model.nearest(example, 5, position)
        if arch == "alignnet":
            assert position not in (drawn := model._support_set(model.encode(example, position)))
            assert len(set(drawn)) == 12


def test_maml_equals_adapting_a_copy_for_each_row(untrained):
    model = untrained("base+maml")
    rows, expected = to_learn(model, EXAMPLES[:2]), []
    for row in rows:
        network = copy.deepcopy(model.network)
        support = [model.encode(model.remembered[i], i) for i in model.nearest(row.example, 5, row.position)]
        network.losses(collate(support, "cpu")).mean().backward()
        torch.optim.SGD(network.parameters(), model.settings.inner_rate).step()
        expected.append(torch.autograd.grad(network.losses(collate([row], "cpu"))[0], list(network.parameters())))
    model.learn(rows)
    for parameter, first, second in zip(model.network.parameters(), *expected, strict=True):
        assert torch.allclose(parameter.grad, (first + second) / 2, atol=1e-4)


def test_a_stepwise_layer_has_the_gradients_of_a_plain_one():
    torch.manual_seed(0)
    layer, first = torch.nn.Linear(3, 3), torch.randn(2, 3, requires_grad=True)
    gradients = []
    for step in (layer, Stepwise(layer.weight, layer.bias.expand(4, 2, 3))):
        state = first
        for _ in range(4):
            state = tanh(step(state))
        gradients.append(torch.autograd.grad(state.square().sum(), [first, layer.weight, layer.bias]))
    assert all(torch.allclose(*pair, atol=1e-6) for pair in zip(*gradients, strict=True))


def test_dropout_drops_its_share_of_each_unit_and_keeps_the_mean():
    torch.manual_seed(0)
    ones, dropout = torch.ones(20_001, 4), Dropout(0.3)
    dropped = dropout(ones)
    assert torch.allclose((dropped == 0).float().mean(0), torch.tensor(0.3), atol=0.01)
    assert torch.isclose(dropped.mean(), torch.tensor(1.0), atol=0.01)
    assert dropout.eval()(ones).equal(ones)


def test_the_bilstm_ignores_padding():
    torch.manual_seed(0)
    encoder, inputs = BiLSTM(3, 4), torch.randn(2, 5, 3)
    states, last = encoder(inputs, torch.tensor([5, 2]))
    alone, last_alone = encoder(inputs[1:, :2], torch.tensor([2]))
    assert torch.allclose(states[1:, :2], alone, atol=1e-6)
    assert torch.allclose(last[1:], last_alone, atol=1e-6)
