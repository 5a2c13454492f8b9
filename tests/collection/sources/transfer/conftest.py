import json

import pytest

from collection.sources.transfer.files import read_sources
from collection.sources.transfer.importing import import_sources


@pytest.fixture
def load(db):
    """Imports bytes, text, or rows as JSON. Returns the plan that was carried out."""

    def load(content):
        text = json.dumps(content) if isinstance(content, list) else content
        return import_sources(read_sources(text.encode() if isinstance(text, str) else text))

    return load
