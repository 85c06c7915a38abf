"""A merchant's documents in memory, without their text: terms, paths and links."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from knowledge.models import Collection, Document, Link, Passage
from knowledge.search.cache import IndexCache
from knowledge.search.passages.postings import Postings
from knowledge.tenants.models import Merchant
from knowledge.tenants.scope import all_shops

# For PageRank.
DAMPING = 0.5
ITERATIONS = 6
BACKLINK_WEIGHT = 0.5  # A backlink says less than a link.
NO_NODE = -1
ROWS_AT_ONCE = 5000
# For estimating an index's memory.
BYTES_PER_PASSAGE = 12
BYTES_PER_DOCUMENT = 400
BYTES_PER_INDEX = 10_000


class PassageIndex:
    """Holds the terms of every passage, and the graph of links between documents.

    A row is a passage. A node is a document or, past those, the name in a link that leads to none.
    """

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
        rows = BYTES_PER_PASSAGE * self.postings.size + BYTES_PER_DOCUMENT * len(self.paths)
        return self.postings.nbytes + rows + BYTES_PER_INDEX

    def _read_passages(self) -> None:
        ids: list[int] = []
        nodes: list[int] = []

        def terms() -> Iterator[bytes]:
            rows = Passage.objects.order_by("document", "number").values_list("pk", "document", "terms")
            for pk, document, packed in rows.iterator(ROWS_AT_ONCE):
                if document in self.node_of:  # A sync may be adding more.
                    ids.append(pk)
                    nodes.append(self.node_of[document])
                    yield bytes(packed)

        self.postings = Postings(terms())
        self.passage_ids = np.array(ids, np.int64)
        self.nodes = np.array(nodes, np.int32)
        self.first_row = np.searchsorted(self.nodes, np.arange(len(self.paths) + 1))

    def _read_links(self) -> None:
        """Build `walk`, the matrix that takes PageRank one step along the links."""
        self.named: dict[str, int] = {}
        edges: set[tuple[int, int]] = set()
        for source, target, name in Link.objects.values_list("source", "target", "name"):
            if source in self.node_of:
                target_node = self.node_of.get(target, NO_NODE) if target else self._node_named(name)
                edges.add((self.node_of[source], target_node))
        usable = [(start, end) for start, end in edges if end not in (NO_NODE, start)]
        starts, ends = np.array(usable, np.int32).reshape(-1, 2).T
        size = len(self.paths) + len(self.named)
        forward = sparse.csr_array((np.ones(len(usable), np.float32), (ends, starts)), shape=(size, size))
        both = forward + BACKLINK_WEIGHT * forward.T
        # The floor keeps a node with no links from dividing by zero.
        self.walk = sparse.csr_array(both / np.maximum(both.sum(axis=0), BACKLINK_WEIGHT))

    def _node_named(self, name: str) -> int:
        """Return the node for a name that leads to no document, adding it if it is new."""
        return self.named.setdefault(name, len(self.paths) + len(self.named))

    def pagerank(self, seeds: dict[int, float]) -> np.ndarray:
        """Return, by node, where a walk along the links spends its time if it keeps restarting at the seeds."""
        start = np.zeros(self.walk.shape[0], np.float32)
        start[list(seeds)] = list(seeds.values())
        mass = start
        for _ in range(ITERATIONS):
            mass = (1 - DAMPING) * start + DAMPING * (self.walk @ mass)
        return mass

    def within(self, folder: str) -> np.ndarray:
        """Return a mask of the documents in a folder, which may be named with or without its collection."""
        prefix = folder.replace("\\", "/").strip("/") + "/"
        is_inside = [
            f"{path}/".startswith(prefix) or f"{collection}/{path}/".startswith(prefix)
            for collection, path in self.paths
        ]
        return np.array(is_inside, bool)


_cache: IndexCache[PassageIndex] = IndexCache()


@all_shops()
def _read(outdated: PassageIndex | None) -> PassageIndex:
    return PassageIndex()


def get_passage_index(merchant: Merchant) -> PassageIndex:
    """Return the index of the merchant's documents as they are now. Call it inside the merchant's scope."""
    stamps = tuple(Collection.objects.order_by("pk").values_list("stamp", flat=True))
    return _cache.get(merchant.pk, stamps, _read)
