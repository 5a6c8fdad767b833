"""A LangChain document loader."""

from collections.abc import Iterator
from typing import Any

from rowtell.api.arguments import Names
from rowtell.extras import require
from rowtell.integrations.documents import documents

require("langchain", "langchain_core")

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document


class RowtellLoader(BaseLoader):
    """One document for each row. `source` and the other keywords are those of `rowtell.describe`."""

    def __init__(self, source: Any, *, metadata_columns: Names = (), **options: Any) -> None:
        self._source, self._metadata_columns, self._options = source, metadata_columns, options

    def lazy_load(self) -> Iterator[Document]:
        for text, metadata in documents(self._source, self._metadata_columns, self._options):
            yield Document(page_content=text, metadata=metadata)
