"""What ships for every shop: industry templates, common topics and a vocabulary, as model-written data.

It may import the layers from `models` and `web` down, and needs none of them.
"""

from pathlib import Path
from typing import Any

import yaml

FOLDER = Path(__file__).parent


def read_yaml(path: Path) -> Any:
    """Parse a YAML file safely, with the faster C loader where it is installed."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
