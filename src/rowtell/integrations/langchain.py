"""A LangChain document loader."""

from collections.abc import Iterator
from typing import Any

from rowtell.api.arguments import Names
from rowtell.extras import require
from rowtell.integrations.documents import Documents, Types

require("langchain", "langchain_core")

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document


class RowtellLoader(BaseLoader):
    """One document for each row. `source` and the other keywords are those of `rowtell.describe`."""

    def __init__(
        self,
        source: Any,
        *,
        metadata_columns: Names = (),
        metadata_types: Types | None = None,
        id_columns: Names = (),
        **options: Any,
    ) -> None:
        self._source, self._documents = source, Documents(metadata_columns, metadata_types or {}, id_columns, options)

    def lazy_load(self) -> Iterator[Document]:
        for id, text, metadata in self._documents.read(self._source):
            yield Document(id=id, page_content=text, metadata=metadata)
