"""The real Flan-T5, with an adapter, gives the same on CTranslate2 as on torch."""

from dataclasses import replace

import pytest

from rowtell.models.convert import convert
from rowtell.models.engine import Engine, Search

torch = pytest.importorskip("torch")
torch.set_num_threads(1)

SOURCES = ["Translate to German: The house is small.", "name: Rex | age: 3 | Describe this dog.", "Is snow cold?"]
SEARCH = Search(beam=2, max_tokens=20)


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    from rowtell.models.base import base_named
    from rowtell.train.adapter import AdaptedT5, AdapterSettings

    network = AdaptedT5(AdapterSettings(rank=2))
    before = network.generate(SOURCES[:1], SEARCH)
    network.set_weights({name: (torch.randn_like(weight) * 0.2).half() for name, weight in network.weights().items()})
    assert network.generate(SOURCES[:1], SEARCH)[0][0].score != pytest.approx(before[0][0].score, abs=0.1)
    folder = tmp_path_factory.mktemp("parity")
    network.save(folder)
    convert(base_named("flan-t5-small").fetch(), folder / "adapter.safetensors", folder, quantization=None)
    return network, Engine(folder)


def test_the_best_sentences_and_their_scores_agree(both):
    ours, theirs = ([beam[0] for beam in side.generate(SOURCES, SEARCH)] for side in both)
    assert [best.text for best in ours] == [best.text for best in theirs]
    assert [best.score for best in ours] == pytest.approx([best.score for best in theirs], abs=0.01)


def test_a_patient_search_gives_more_sentences_and_keeps_the_best(both):
    for side in both:
        (plain,), (patient,) = (side.generate(SOURCES[:1], replace(SEARCH, patience=times)) for times in (1, 2))
        assert (len(plain), len(patient)) == (2, 4)
        assert patient[0].score >= plain[0].score - 0.01


def test_the_packed_loss_and_its_gradients_are_those_of_transformers(both):
    from rowtell.train.packed_t5 import packed_loss

    network, ids = both[0].network.eval(), both[0].tokenizer.ids
    pairs = [(ids(SOURCES[1]), ids("Rex.")), (ids(SOURCES[2]), ids("Yes, snow is very cold."))]
    adapter = [parameter for parameter in network.parameters() if parameter.requires_grad]
    alone = [network(input_ids=torch.tensor([source]), labels=torch.tensor([target])).loss for source, target in pairs]
    lengths = [len(target) for _, target in pairs]
    expected = sum(loss * length for loss, length in zip(alone, lengths, strict=True)) / sum(lengths)
    found = packed_loss(network, pairs, dropout=0.0)
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)
    for ours, theirs in zip(*(torch.autograd.grad(loss, adapter) for loss in (found, expected)), strict=True):
        assert (ours - theirs).norm() <= 1e-2 * theirs.norm() + 1e-6


def test_bfloat16_training_follows_the_gradients_of_float32():
    from rowtell.train.adapter import AdaptedT5, AdapterSettings
    from rowtell.train.packed_t5 import packed_loss

    adapted = AdaptedT5(AdapterSettings(rank=2))
    pairs = [(adapted.tokenizer.ids(SOURCES[1]), adapted.tokenizer.ids("Rex is three years old."))]
    adapter = [parameter for parameter in adapted.network.parameters() if parameter.requires_grad]
    exact = packed_loss(adapted.network, pairs, dropout=0.0)
    with torch.autocast("cpu", torch.bfloat16):
        rough = packed_loss(adapted.network, pairs, dropout=0.0)
    assert 0 < abs(rough.item() - exact.item()) < 0.05 * exact.item()
    gradients = (torch.cat([part.flatten() for part in torch.autograd.grad(loss, adapter)]) for loss in (exact, rough))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.98


def test_a_resumed_adapter_equals_an_unbroken_one(both, monkeypatch):
    from rowtell.train import checkpoint

    network, epochs = both[0], [[(SOURCES[2], "Yes.")]] * 2
    start = network.weights()

    def kill(done, total, loss):
        raise KeyboardInterrupt

    network.fit(epochs).delete()
    unbroken = network.weights()
    network.set_weights(start)
    monkeypatch.setattr(checkpoint, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        network.fit(epochs, kill)
    network.set_weights(start)
    steps = []
    network.fit(epochs, lambda done, total, loss: steps.append(done)).delete()
    resumed = network.weights()
    network.set_weights(start)
    assert steps == [2] and all(torch.equal(resumed[name], unbroken[name]) for name in start)
