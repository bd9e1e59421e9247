"""Counting the bytes that a page downloads."""

from typing import ClassVar

from tools.serving import QuietHandler


class Counting(QuietHandler):
    """Counts at the server, since a page cannot see what its workers fetch."""

    sizes: ClassVar[list[int]] = []

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            self.sizes.append(int(value))
        super().send_header(keyword, value)
