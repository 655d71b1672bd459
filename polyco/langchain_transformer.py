"""The rewrite as a LangChain document transformer, to run before a text splitter."""

from collections.abc import Sequence
from typing import Any

from langchain_core.documents import BaseDocumentTransformer, Document

from polyco.api import Resolver, load
from polyco.views.rewrite.resolved import RewriteOptions, resolved_text


class PolycoTransformer(BaseDocumentTransformer):
    """`resolver` is from `polyco.load`. The other options are those of `Document.resolved_text`."""

    def __init__(self, resolver: Resolver | None = None, *, standalone: bool = True, **options: Any) -> None:
        self._options = RewriteOptions(standalone=standalone, **options)
        self._resolver = resolver or load()

    def transform_documents(self, documents: Sequence[Document], **kwargs: Any) -> Sequence[Document]:
        """New documents, with the same ids and metadata."""
        documents = list(documents)
        results = self._resolver.resolve_many(document.page_content for document in documents)
        return [
            document.model_copy(update={"page_content": resolved_text(result, self._options)}, deep=True)
            for document, result in zip(documents, results)
        ]
