import re

from harness import REPOSITORY


def extract_code_blocks(page):
    """Each block's language and text."""
    return re.findall(
        r"^```(\w*)\n(.*?)^```", (REPOSITORY / "docs" / page).read_text(), re.DOTALL | re.MULTILINE
    )
