import gzip
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch

from rowtell.errors import ModelError, OptionError
from rowtell.models.folder import open_folder
from rowtell.papers import network_model
from rowtell.papers.tokens import columns_of, cut_sentence
from rowtell.papers.vectors import hub_vectors, read_vectors
from rowtell.read.options import ReadOptions
from rowtell.read.reader import table_from_rows
from rowtell.row_models.describer import load_row_model
from rowtell.row_models.registry import load_model, save_model, train_model
from rowtell.train import checkpoint
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.row_model import TrainOptions
from tests.toy_rows import toy_dataset, toy_model, toy_options, write_vectors

COPYING = ["table2seq", "table2seq++", "base", "base+targ-copy", "base+maml", "alignnet"]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWTELL_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("vectors") / "vectors.txt")


@pytest.fixture(scope="module")
def trained(vectors, tmp_path_factory):
    @cache
    def train(arch):
        model = train_model(arch, toy_dataset(), TrainOptions()) if arch == "template" else toy_model(arch, vectors, 14)
        path = tmp_path_factory.mktemp("model")
        save_model(model, arch, toy_dataset(), {"target": "Text"}, path)
        return model, open_folder(path)

    return train


def described(folder, columns, rows, caption=None):
    table = table_from_rows(columns, rows, ReadOptions(caption=caption))
    describer = load_row_model(folder).describer(table)
    return [description for batch in table.source.batches() for description in describer.descriptions(batch)]


@pytest.mark.parametrize("arch", [*COPYING, "template"])
def test_a_model_learns_the_toy_task_and_is_the_same_once_loaded(trained, arch):
    model, folder = trained(arch)
    test = toy_dataset().test
    assert model.predict(test) == [example.sentence for example in test]
    assert load_model(folder).write(test) == model.write(test)


@pytest.mark.parametrize("sample", ["table2seq-1", "alignnet-1", "template-1"])
def test_a_folder_of_each_format_version_still_loads(sample):
    model, test = load_model(open_folder(Path(__file__).with_name("samples") / sample)), toy_dataset().test
    assert model.predict(test) == [example.sentence for example in test]


def test_without_copying_a_cell_is_unknown_and_random_copying_fills_it(trained):
    example = toy_dataset().test[0]
    assert trained("tc-nlm")[0].predict([example]) == ["<unk> lives in <unk>."]
    filled = {f"{first} lives in {second}." for first in example.cells for second in example.cells}
    assert trained("random-copying")[0].predict([example])[0] in filled


@pytest.mark.parametrize("arch", ["table2seq++", "alignnet", "template"])
def test_cells_keep_their_text_and_get_spans(trained, arch):
    rows = [["ÅRHUS  G.F.", "<e>", "<e>", "x"], ["", "", "", ""]]
    found, blank = described(trained(arch)[1], ["Team", "Year", "Goals", "Text"], rows)
    assert found.text == "In <e>, ÅRHUS G.F. scored <e> goals."
    cells = [(span.column, found.text[span.start : span.end]) for span in found.spans if span.kind == "cell"]
    assert cells == [("Year", "<e>"), ("Team", "ÅRHUS G.F."), ("Goals", "<e>")]
    assert [(omission.column, omission.reason) for omission in found.omitted] == [("Text", "not_chosen")]
    assert (blank.text, {omission.reason for omission in blank.omitted}) == ("", {"missing"})


def test_a_word_per_cell_gives_spans_for_parts(vectors, tmp_path):
    examples = [Example(("name",), (f"a{i} b{i}",), (f"b{i} was here .",), (f"t{i}",), True) for i in range(24)]
    dataset = Dataset("toy", examples[4:], examples[:4], [], word_per_cell=True)
    model = train_model("table2seq", dataset, toy_options("table2seq", vectors, 10))
    save_model(model, "table2seq", dataset, {}, tmp_path / "model")
    (found,) = described(open_folder(tmp_path / "model"), ["Name"], [["Ada Lovelace"]], "People")
    assert found.text == "Lovelace was here."
    assert [(span.kind, span.cell_start, span.cell_end) for span in found.spans] == [("part", 4, 12)]


def test_the_explanation_shows_attention_and_the_alignment(trained):
    table = table_from_rows(["Club", "Season", "Points"], [["A", "B", "C"], ["Ajax", "1995", "7"]], ReadOptions())
    model = load_row_model(trained("alignnet")[1])
    explanation = json.loads(json.dumps(model.explain(table, 2)))
    assert explanation["text"].startswith("In 1995, Ajax scored 7")
    assert [pair["aligned_to"] for pair in explanation["alignment"]["columns"]] == ["Team", "Year", "Goals"]
    token, weights = explanation["tokens"][1], explanation["attention"][1]
    assert explanation["sources"][token["source"]] == {"column": "Season", "kind": "cell", "text": "1995"}
    assert np.argmax(weights) == token["source"]
    with pytest.raises(OptionError, match="no row 3"):
        model.explain(table, 3)


@pytest.mark.parametrize(("arch", "optimiser"), [("table2seq", "adam"), ("alignnet", "adadelta")])
@pytest.mark.parametrize("last_step", [6, 8])
def test_a_resumed_run_equals_an_unbroken_one(vectors, monkeypatch, tmp_path, arch, optimiser, last_step):
    settings = {"dropout": 0.2, "optimiser": optimiser, "halve_after": 1}
    unbroken = toy_model(arch, vectors, 4, **settings)
    monkeypatch.setattr(checkpoint, "CHECKPOINT_SECONDS", 0)

    def kill(done, total, loss):
        if done == last_step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        toy_model(arch, vectors, 4, kill, **settings)
    steps = []
    resumed = toy_model(arch, vectors, 4, lambda done, total, loss: steps.append(done), **settings)
    assert steps == list(range(last_step + 1, 13))
    assert resumed.history == unbroken.history
    assert all(map(torch.equal, resumed.network.parameters(), unbroken.network.parameters()))
    assert not list((tmp_path / "cache" / "checkpoints").iterdir())


def test_the_best_epoch_is_kept_and_the_rate_is_halved(vectors, monkeypatch):
    def model_scoring(*scores, **settings):
        remaining = iter(scores)
        monkeypatch.setattr(network_model, "bleu", lambda *_: next(remaining))
        return toy_model("table2seq", vectors, len(scores), halve_after=2, **settings)

    model = model_scoring(1, 5, 4, 4, 4, 4, 4, 9, stop_after=5)
    assert [epoch["learning_rate"] for epoch in model.history] == [0.02, 0.02, 0.02, 0.01, 0.01, 0.005, 0.005]
    assert all(map(torch.equal, model.network.parameters(), model_scoring(1, 5).network.parameters()))


@pytest.mark.parametrize(("scores", "penalty"), [((5, 6, 7, 6), 2.0), ((5, 4, 6, 6), 0.5), ((5, 5, 5), 1.0)])
def test_the_length_penalty_is_chosen_on_dev_and_saved(vectors, monkeypatch, tmp_path, scores, penalty):
    remaining = iter((0, *scores))
    monkeypatch.setattr(network_model, "bleu", lambda *_: next(remaining))
    monkeypatch.setattr(network_model, "_ROWS_TO_CHOOSE_PENALTY", 1)
    save_model(toy_model("table2seq", vectors, 1), "table2seq", toy_dataset(), {}, tmp_path / "model")
    assert load_model(open_folder(tmp_path / "model")).search.length_penalty == penalty


@pytest.mark.parametrize(
    ("arch", "options", "message"),
    [
        ("lstm", TrainOptions(), "no architecture 'lstm'"),
        ("table2seq", TrainOptions(settings={"copy": "false"}), "no setting 'copy'"),
        ("table2seq", TrainOptions(settings={"copying": "maybe"}), "copying cannot be 'maybe'"),
        ("table2seq", TrainOptions(settings={"beam": "0"}), "beam cannot be 0"),
        ("table2seq", TrainOptions(settings={"attention": "false"}), "no setting 'attention'"),
        ("tc-nlm", TrainOptions(settings={"copying": "true"}), "cannot copy"),
        ("table2seq", TrainOptions(device="abacus"), "device 'abacus'"),
        ("table2seq", TrainOptions(vectors=Path("v.txt")), "Leave out --vectors"),
        ("template", TrainOptions(epochs=3), "nothing to set"),
    ],
)
def test_bad_options_are_named(arch, options, message):
    with pytest.raises(OptionError, match=message):
        train_model(arch, toy_dataset(), options)


def test_a_sentence_is_cut_at_the_longest_cell():
    example = Example(("a", "b", "c"), ("New York", "New York City", ""), ("New York City is in New York's south.",))
    tokens = [column.token for column in columns_of(example)]
    assert cut_sentence(example, tokens) == ["new york city", "is", "in", "new york", "'s", "south", "."]


def test_a_new_schema_takes_a_template_that_it_can_fill(trained):
    wider = Example(("Age", "Home Town", "Name"), ("3", "Oslo", "Rex"))
    assert trained("template")[0].predict([wider, replace(wider, cells=("3", "", "Rex"))]) == [
        "Rex lives in Oslo.",
        "3 Rex",
    ]


def test_a_template_tells_repeated_headers_apart():
    match = Example(("Team", "Score", "Score"), ("Ash", "1", "2"), ("Ash won 1 to 2",))
    model = train_model("template", Dataset("matches", [match], [match], []), TrainOptions())
    assert model.predict([replace(match, cells=("Elm", "3", "4"))]) == ["Elm won 3 to 4"]


def test_a_blank_header_keeps_no_other_column_from_being_aligned(trained):
    (sentence,) = trained("alignnet")[0].write([Example(("Name", ""), ("Rex", "3"))])
    assert sentence.alignment["columns"][0]["aligned_to"]


def test_an_unknown_word_is_scored_as_one():
    assert Example((), ()).words("Who is <unk>?") == ["who", "is", "<unk>", "?"]


def test_vectors_are_read_plain_or_gzipped(tmp_path):
    text = b"cat 1 2\ndog 3 4\n. . 5 6\n100 7 8\n"
    (tmp_path / "plain").write_bytes(text)
    (tmp_path / "packed").write_bytes(gzip.compress(text))
    for name in ("plain", "packed"):
        found = read_vectors(tmp_path / name)
        means = [found.of(token).tolist() for token in ("cat dog emu", "cat-dog", "emu", "31415")]
        assert means == [[2, 3], [2, 3], [0, 0], [7, 8]]


@pytest.mark.parametrize("content", [None, b"", b"cat 1 2\ndog 3\n", b"a b c\n", b"\x1f\x8b..", b"cat 1 nan\n"])
def test_bad_vectors_are_named(tmp_path, content):
    if content is not None:
        (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(ModelError, match="Cannot read the word vectors"):
        read_vectors(tmp_path / "vectors")


def test_the_hub_vectors_put_like_words_together():
    found = hub_vectors()

    def similarity(first, second):
        return found.of(first) @ found.of(second) / np.linalg.norm(found.of(first)) / np.linalg.norm(found.of(second))

    assert similarity("year", "season") > similarity("year", "player") + 0.2
    assert similarity("city", "town") > similarity("city", "score") + 0.2
