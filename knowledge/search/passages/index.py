"""A merchant's documents in memory, without their text: terms, paths and links."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from knowledge.models import Collection, Document, Link, Passage
from knowledge.search.cache import IndexCache
from knowledge.search.passages.postings import Postings
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import all_shops

DAMPING, ITERATIONS = 0.5, 6


class PassageIndex:
    """A row is a passage. A node is a document or, past those, the name in a link that leads to none."""

    def __init__(self) -> None:
        documents = list(
            Document.objects.order_by("pk").values_list("pk", "collection__name", "path", "shop")
        )
        self.node_of = {pk: node for node, (pk, *_rest) in enumerate(documents)}
        self.paths = [(collection, path) for _pk, collection, path, _shop in documents]
        self.shops = np.array([shop or 0 for *_rest, shop in documents], np.int64)
        self.folders: dict[str, list[int]] = {}
        for node, (collection, path) in enumerate(self.paths):
            for folder in {collection, *path.split("/")[:-1]}:
                self.folders.setdefault(folder, []).append(node)
        self._read_passages()
        self._read_links()

    @property
    def nbytes(self) -> int:
        return self.postings.nbytes + 12 * self.postings.size + 400 * len(self.paths) + 10_000

    def _read_passages(self) -> None:
        ids, nodes = [], []

        def terms() -> Iterator[bytes]:
            rows = Passage.objects.order_by("document", "number").values_list("pk", "document", "terms")
            for pk, document, packed in rows.iterator(5000):
                if document in self.node_of:  # A sync may be adding more.
                    ids.append(pk)
                    nodes.append(self.node_of[document])
                    yield bytes(packed)

        self.postings = Postings(terms())
        self.passage_ids, self.nodes = np.array(ids, np.int64), np.array(nodes, np.int32)
        self.first_row = np.searchsorted(self.nodes, np.arange(len(self.paths) + 1))

    def _read_links(self) -> None:
        self.named: dict[str, int] = {}
        edges = {
            (self.node_of[source], self.node_of.get(target, -1) if target else self._node_named(name))
            for source, target, name in Link.objects.values_list("source", "target", "name")
            if source in self.node_of
        }
        ends = np.array([edge for edge in edges if edge[1] not in (-1, edge[0])], np.int32).reshape(-1, 2).T
        size = len(self.paths) + len(self.named)
        forward = sparse.csr_array(
            (np.ones(ends.shape[1], np.float32), (ends[1], ends[0])), shape=(size, size)
        )
        both = forward + 0.5 * forward.T  # A backlink says less than a link.
        self.walk = sparse.csr_array(both / np.maximum(both.sum(axis=0), 0.5))

    def _node_named(self, name: str) -> int:
        return self.named.setdefault(name, len(self.paths) + len(self.named))

    def pagerank(self, seeds: dict[int, float]) -> np.ndarray:
        """By node: where a walk along the links spends its time, if it keeps starting again at the seeds."""
        start = np.zeros(self.walk.shape[0], np.float32)
        start[list(seeds)] = list(seeds.values())
        mass = start
        for _ in range(ITERATIONS):
            mass = (1 - DAMPING) * start + DAMPING * (self.walk @ mass)
        return mass

    def within(self, folder: str) -> np.ndarray:
        """By document. The folder may be named with or without its collection."""
        prefix = folder.replace("\\", "/").strip("/") + "/"
        return np.array(
            [any(f"{p}/".startswith(prefix) for p in (path, f"{c}/{path}")) for c, path in self.paths], bool
        )


_cache: IndexCache[PassageIndex] = IndexCache()


@all_shops()
def _read(outdated: PassageIndex | None) -> PassageIndex:
    return PassageIndex()


def get_passage_index(merchant: Merchant) -> PassageIndex:
    """Return the index of the merchant's documents as they are now. Call it inside the merchant's scope."""
    stamps = tuple(Collection.objects.order_by("pk").values_list("stamp", flat=True))
    return _cache.get(merchant.pk, stamps, _read)
