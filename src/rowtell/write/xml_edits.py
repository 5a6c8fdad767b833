"""Read and change one attribute of an XML tag, leaving every other byte as it was."""

import re

PREFIX = r"(?:[\w.-]+:)?"
"""A pattern for the namespace prefix that some programs put before each element's name."""


def attribute(tag: str, name: str) -> str:
    match = re.search(rf"""\s{name}=(["'])(.*?)\1""", tag, re.DOTALL)
    return match[2] if match else ""


def with_attribute(tag: str, name: str, value: object) -> str:
    return re.sub(rf"""(\s{name}=["'])[^"']*""", lambda match: f"{match[1]}{value}", tag)
