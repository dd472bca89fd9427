"""Where sentences end, in English, Chinese and Persian."""

import re

_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])")


def split(text: str) -> list[str]:
    return _END.split(text)
