"""Keeps trained models on disk, under a hash of the data and the code that they were made from."""

import fcntl
import logging
from collections.abc import Callable, Iterable
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from threading import Condition
from typing import TypeVar

from cachetools import cached
from django.conf import settings
from joblib import Memory

from knowledge import learning, text

logger = logging.getLogger(__name__)

T = TypeVar("T")
KEPT_MODELS = 20
SHARED_CODE = [path for package in (learning, text) for path in Path(package.__path__[0]).glob("*.py")]


def trained_once(train: Callable[[], T], sources: Iterable[Path]) -> Callable[[], T]:
    """Return a function that gives the model: from memory, else from disk, else by training it.

    `sources` are the data files and the modules that shape the model. When one changes, it is trained again.
    """
    sources = list(sources)

    @cached({}, condition=Condition())  # A second thread waits, rather than load another.
    def get_model() -> T:
        try:
            return load_or_train(train, sources)
        except OSError as error:
            logger.warning("Trained models cannot be kept in %s: %s", settings.TRAINED_FOLDER, error.strerror)
            return train()

    return get_model


def _digest(sources: Iterable[Path], variant: str) -> str:
    digest = sha256(f"{version('numpy')} {version('scipy')} {variant}".encode())
    for path in sorted([*SHARED_CODE, *sources]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_trained(train: Callable[[], T], sources: Iterable[Path], variant: str = "") -> bool:
    """Say whether `load_or_train` would find the model on disk."""
    if not settings.TRAINED_FOLDER.is_dir():
        return False
    memory = Memory(settings.TRAINED_FOLDER, verbose=0)
    return memory.cache(_train).check_call_in_cache(train, _digest(sources, variant))


def load_or_train(train: Callable[[], T], sources: Iterable[Path], variant: str = "") -> T:
    """Return the model from disk, or else train and save it. `variant` names any setting that shapes it."""
    digest = _digest(sources, variant)
    settings.TRAINED_FOLDER.parent.mkdir(parents=True, exist_ok=True)
    settings.TRAINED_FOLDER.mkdir(mode=0o700, exist_ok=True)  # They are pickles, so only we may write them.
    memory = Memory(settings.TRAINED_FOLDER, verbose=0)
    with (settings.TRAINED_FOLDER / f"{train.__module__}.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # A second process waits too.
        model = memory.cache(_train)(train, digest)
        memory.reduce_size(items_limit=KEPT_MODELS)
    return model


def _train(train: Callable[[], T], digest: str) -> T:
    return train()
