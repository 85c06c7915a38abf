"""Runs scikit-learn in a child process.

It would take 60 MB of every web process for good, although only the first start needs it.
"""

import pickle
import subprocess
import sys
from typing import Any


def in_child_process(function: str, *arguments: Any) -> Any:
    """Call the function of this name in `knowledge.learning.trainer`, and return its result."""
    child = subprocess.run(
        [sys.executable, "-P", "-m", "knowledge.learning.trainer"],
        input=pickle.dumps((function, arguments)),
        stdout=subprocess.PIPE,
        check=True,
    )
    return pickle.loads(child.stdout)
