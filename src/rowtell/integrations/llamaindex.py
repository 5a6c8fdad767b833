"""A LlamaIndex reader."""

import io
from collections.abc import Iterator
from typing import Any

from rowtell.api.arguments import Names
from rowtell.extras import require
from rowtell.integrations.documents import Documents, Types

require("llamaindex", "llama_index", "llama_index.core")

from llama_index.core.readers.base import BaseReader
from llama_index.core.schema import Document


class RowtellReader(BaseReader):
    """One document for each row. The other keywords are those of `rowtell.describe`."""

    def __init__(
        self,
        *,
        metadata_columns: Names = (),
        metadata_types: Types | None = None,
        id_columns: Names = (),
        **options: Any,
    ) -> None:
        self._documents = Documents(metadata_columns, metadata_types or {}, id_columns, options)

    def lazy_load_data(self, file: Any, extra_info: dict[str, Any] | None = None, fs: Any = None) -> Iterator[Document]:
        """`extra_info` and `fs` are what SimpleDirectoryReader passes to the reader of each file."""
        source, name = (file, None) if fs is None else (_named_copy(fs, file), str(file))
        for id, text, own in self._documents.read(source, name):
            metadata = own | (extra_info or {})
            # LlamaIndex would otherwise put "key: value" lines before the text that it embeds.
            yield Document(id_=id, text=text, metadata=metadata, excluded_embed_metadata_keys=list(metadata))


def _named_copy(fs: Any, file: Any) -> io.BytesIO:
    copy = io.BytesIO(fs.cat_file(str(file)))
    copy.name = str(file)
    return copy
