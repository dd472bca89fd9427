"""Words out of text as people write it: any case, any punctuation, with or without spaces."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise

# Scripts that are written without spaces: Thai and Lao, Burmese, Khmer, kana, and Chinese.
UNSPACED = re.compile(
    "([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af]+)"
)
LONGEST_USUAL_WORD = 4  # characters, in Chinese


class Plain(dict[int, str]):
    """What each character becomes, for str.translate; worked out at first sight."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category[0] in "LNM":  # a regular expression's \w would cut Hindi at each vowel sign
            self[code] = character
        elif category in ("So", "Sc"):  # an emoji or a currency sign is a word
            self[code] = f" {character} "
        else:
            self[code] = " "
        return self[code]


# Apostrophes, soft hyphens, joiners and emoji selectors vanish; Arabic ي and ك match Persian.
PLAIN = Plain(dict.fromkeys(map(ord, "'’\u00ad\u200c\u200d\ufe0f"), ""))
PLAIN.update({ord("ي"): "ی", ord("ك"): "ک"})


def plain_words(text: str) -> list[str]:
    """The words, without case or punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(PLAIN)
    return list(map(sys.intern, plain.split()))  # one copy of each word, however large the file


def words_and_characters(text: str) -> list[str]:
    """The same, with each unspaced stretch as its characters and their neighbouring pairs."""
    words = []
    for word in plain_words(text):
        for piece in filter(None, UNSPACED.split(word)):
            unspaced = UNSPACED.match(piece)
            words += [*piece, *map("".join, pairwise(piece))] if unspaced else [piece]
    return list(map(sys.intern, words))


def choose_splitter(texts: Iterable[str]) -> Callable[[str], list[str]]:
    """Characters for Chinese and the like, unless someone has already put spaces between words."""
    spaced = total = 0
    for text in texts:
        if text.isascii():
            continue
        chunks = text.split()
        for chunk in chunks:
            length = sum(map(len, UNSPACED.findall(chunk)))
            total += length
            if len(chunks) > 1 and length <= LONGEST_USUAL_WORD:
                spaced += length
    return plain_words if spaced >= 0.9 * total else words_and_characters


SPLITTERS = {"words": plain_words, "characters": words_and_characters}
