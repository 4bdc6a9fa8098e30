"""`python pipe_filter.py TEXTS_FILE`: serves Verilator's `--pipe-filter` requests.

`TEXTS_FILE` is JSON that maps real paths to Latin-1 text. Any other file is served unchanged.
"""

import json
import os
import sys
from pathlib import Path

FILE_NAME_PLACEHOLDER = "\0"  # Replaced by the name under which Verilator requests the file.


def serve_requests(texts: dict[str, str]) -> None:
    for request in sys.stdin.buffer:
        name = request.removeprefix(b'read "').removesuffix(b'"\n')
        path = Path(os.fsdecode(name)).resolve()
        if text := texts.get(str(path)):
            content = text.encode("latin-1").replace(FILE_NAME_PLACEHOLDER.encode(), name)
        else:
            content = path.read_bytes()
        sys.stdout.buffer.write(b"Content-Length: %d\n%b" % (len(content), content))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve_requests(json.loads(Path(sys.argv[1]).read_bytes()))
