import subprocess
import sys

import pytest

import rowtell
from tests.tables import LONG_PLAN, PETS, long_csv

OPTIONS = {"model": "none", "noun": "pet", "subject": "Name", "caption": "Pets"}
TEXTS = list(rowtell.describe(PETS.encode(), cache=False, **OPTIONS).texts())


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS, encoding="utf-8")
    return tmp_path / "pets.csv"


@pytest.fixture
def loader():
    pytest.importorskip("langchain_core", reason="needs the langchain extra")
    from rowtell.integrations.langchain import RowtellLoader

    return RowtellLoader


@pytest.fixture
def reader():
    pytest.importorskip("llama_index.core", reason="needs the llamaindex extra")
    from rowtell.integrations.llamaindex import RowtellReader

    return RowtellReader


def test_langchain_gets_one_document_a_row(loader, pets):
    documents = loader(pets, metadata_columns=["Species", "Weight (kg)"], **OPTIONS).load()
    assert [document.page_content for document in documents] == TEXTS
    assert documents[0].metadata["Weight (kg)"] == "12000.456"
    assert documents[1].metadata == {"source": str(pets), "caption": "Pets", "row": 2, "line": 3, "Species": "cat"}


def test_a_langchain_store_finds_and_filters_the_rows(loader, pets):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    store.add_documents(loader(pets, metadata_columns="Species", **OPTIONS).load())
    assert store.similarity_search(TEXTS[2], k=1)[0].metadata["Species"] == "eel"


def test_documents_are_streamed(loader, tmp_path, monkeypatch):
    monkeypatch.setattr("rowtell.read.limits.BATCH_ROWS", 5000)
    (tmp_path / "orders.csv").write_text(long_csv(20_000, {19_000: "1,2,3,4,5,6"}), encoding="utf-8")
    documents = loader(tmp_path / "orders.csv", plan=rowtell.Plan.from_toml(LONG_PLAN)).lazy_load()
    assert next(documents).metadata["row"] == 1
    with pytest.raises(rowtell.RowtellError, match="19001"):
        list(documents)


def test_a_column_never_replaces_the_row_number(loader):
    (document,) = loader([{"row": "F", "seat": "9"}], metadata_columns="row", model="none").load()
    assert document.metadata == {"row": 1, "column_row": "F"}
    with pytest.raises(rowtell.RowtellError, match="Did you mean 'seat'"):
        loader([{"seat": "9"}], metadata_columns="seats", model="none").load()


def test_an_id_outlasts_a_new_value_and_new_wording(loader, reader, pets):
    ids = [document.id for document in loader(pets, **OPTIONS).load()]
    pets.write_text(PETS.replace("cat", "lynx"), encoding="utf-8")
    assert [document.id_ for document in reader(model="none", brief=True).load_data(pets)] == ids
    assert len(set(ids)) == len(TEXTS)


def test_no_two_rows_share_an_id(loader):
    def ids(*names, **options):
        return [one.id for one in loader([{"name": name, "n": 1} for name in names], model="none", **options).load()]

    assert len({*ids("Ann", "Ann"), *ids("Bob")}) == 3
    assert ids("Ann", "Bob", id_columns="name") == ids("Bob", "Ann", id_columns="name")[::-1]
    with pytest.raises(rowtell.RowtellError, match="Rows 1 and 2"):
        ids("Ann", "Ann", id_columns="name")


def test_metadata_can_have_types(loader):
    data = b'Name,Price,Stock,Sold\nMug,"$1,200.50",0,no\nPen,,2.5,yes\n'
    with pytest.warns(rowtell.RowtellWarning, match="'Stock' that are no int, such as '2.5'"):
        mug, pen = loader(data, metadata_types={"Price": float, "Stock": int, "Sold": bool}, model="none").load()
    assert repr(mug.metadata) == repr({"row": 1, "line": 2, "Price": 1200.5, "Stock": 0, "Sold": False})
    assert pen.metadata == {"row": 2, "line": 3, "Sold": True}
    with pytest.raises(rowtell.RowtellError, match="metadata_types"):
        loader(data, metadata_types={"Price": "float"})


def test_a_group_is_one_document(loader):
    rows = [{"Order": "A", "Item": "mug"}, {"Order": "A", "Item": "pen"}, {"Order": "B", "Item": "rug"}]
    plan = rowtell.Plan.from_toml('version = 2\ngroup_by = ["Order"]\nsentences = ["{Order} holds {Item}."]')
    first, second = loader(rows, plan=plan).load()
    assert (first.page_content, second.metadata["row"]) == ("A holds mug and pen.", 3)


def test_a_row_that_was_set_aside_is_reported(loader):
    with pytest.warns(rowtell.RowtellWarning, match="[Tt]otal") as caught:
        assert len(loader(b"Shop,Sales\nNorth,1\nSouth,2\nEast,4\nTotal,7\n", model="none").load()) == 3
    assert len(caught) == 1


def test_llamaindex_embeds_the_text_alone(reader, pets):
    from llama_index.core.schema import MetadataMode

    documents = reader(metadata_columns="Species", rows="2-", **OPTIONS).load_data(pets)
    assert [document.get_content(MetadataMode.EMBED) for document in documents] == TEXTS[1:]
    assert documents[0].metadata == {"source": str(pets), "caption": "Pets", "row": 2, "line": 3, "Species": "cat"}


@pytest.mark.parametrize("protocol", ["file", "memory"])
def test_llamaindex_reads_a_folder_with_it(reader, pets, protocol):
    import fsspec
    from llama_index.core import SimpleDirectoryReader

    files = fsspec.filesystem(protocol)
    files.pipe_file(str(pets), PETS.encode())
    extractors = {".csv": reader(**OPTIONS)}
    documents = SimpleDirectoryReader(pets.parent, file_extractor=extractors, fs=files, raise_on_error=True).load_data()
    assert [document.text for document in documents] == TEXTS
    assert {"file_name": "pets.csv", "source": str(pets), "row": 3}.items() <= documents[2].metadata.items()


def test_a_missing_extra_names_its_install_command():
    script = """
import importlib, sys, rowtell
sys.modules.update(dict.fromkeys(["pyspark", "langchain_core", "llama_index"]))
for name in ("spark", "langchain", "llamaindex"):
    try:
        importlib.import_module(f"rowtell.integrations.{name}")
    except rowtell.RowtellError as error:
        print(error)
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert [line.rpartition(" ")[2] for line in lines] == ['".[spark]"', '".[langchain]"', '".[llamaindex]"']
