"""The `reader` library, with 32 workers: FOLDER [--add]"""

import json
import sys
from pathlib import Path

from reader import make_reader

folder = Path(sys.argv[1])
with make_reader(str(folder / "peer.sqlite3")) as reader:
    if "--add" in sys.argv:
        for url in json.loads((folder / "feeds.json").read_text()):
            reader.add_feed(url)
    else:
        results = reader.update_feeds_iter(scheduled=False, workers=32)
        print(json.dumps({"new": sum(feed.new for _, feed in results if feed)}))
