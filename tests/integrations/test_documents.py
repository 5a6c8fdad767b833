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
    assert documents[1].metadata == {"source": str(pets), "row": 2, "line": 3, "Species": "cat"}


def test_a_langchain_store_finds_and_filters_the_rows(loader, pets):
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.vectorstores import InMemoryVectorStore

    store = InMemoryVectorStore(DeterministicFakeEmbedding(size=8))
    store.add_documents(loader(pets, metadata_columns="Species", **OPTIONS).load())
    assert store.similarity_search(TEXTS[2], k=1)[0].metadata["Species"] == "eel"


def test_documents_are_streamed(loader, tmp_path):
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


def test_a_row_that_was_set_aside_is_reported(loader):
    with pytest.warns(rowtell.RowtellWarning, match="[Tt]otal"):
        assert len(loader(b"Shop,Sales\nNorth,1\nSouth,2\nEast,4\nTotal,7\n", model="none").load()) == 3


def test_llamaindex_embeds_the_text_alone(reader, pets):
    from llama_index.core.schema import MetadataMode

    documents = reader(metadata_columns="Species", rows="2-", **OPTIONS).load_data(pets)
    assert [document.get_content(MetadataMode.EMBED) for document in documents] == TEXTS[1:]
    assert documents[0].metadata == {"source": str(pets), "row": 2, "line": 3, "Species": "cat"}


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
