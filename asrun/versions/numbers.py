"""Numbers in text, by value, whichever script they are written in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal

PERCENT = r"[ ]?(?:%|per[ ]?cent(?:age[ ]points?)?\b|pct\b|درصد|个百分点)"
_NUMBER = re.compile(
    rf"""
    (?P<before>%|百分之)?
    (?<![A-Za-z0-9_.])
    (?P<digits>
        0[,/]\d+(?![.,]?\d)
      | (?:[1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?
      | \.\d+
    )
    (?P<exponent>[eE][-+]?\d{{1,3}})?
    (?![A-Za-z]?\.?\d)
    (?P<after>{PERCENT})?
    """,
    re.VERBOSE,
)
_SIGNS = str.maketrans("٫．٬٪％−\xa0\u202f", "..,%%-  ")
_FEWEST_DIGITS = 3  # A number with fewer is too likely to match a result by chance.


def plain(text: str) -> str:
    """With ASCII digits and signs, each where the original's stands."""
    return re.sub(r"[^\D0-9]", lambda d: str(unicodedata.decimal(d[0])), text).translate(_SIGNS)


def find(plain_text: str) -> Iterator[re.Match[str]]:
    return _NUMBER.finditer(plain_text)


def value_of(text: str) -> Decimal | None:
    """Without its sign, and 95% as 0.95. None unless the text is one number."""
    text = plain(text).strip().lstrip("+-")
    found = _NUMBER.fullmatch(text) or _NUMBER.fullmatch(text.replace(",", "."))
    return _value(found) if found else None


def _value(found: re.Match[str]) -> Decimal:
    digits = re.sub(r"^0[,/]", "0.", found["digits"]).replace(",", "")
    return Decimal(digits + (found["exponent"] or "")).scaleb(-2 if _is_percentage(found) else 0)


def _is_percentage(found: re.Match[str]) -> bool:
    return bool(found["before"] or found["after"])


class Shown:
    """The numbers that a run shows."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._values: set[Decimal] = set()
        for found in find(plain("\n".join(texts))):
            self._values.add(_value(found))
            if _is_percentage(found):  # It may be quoted without its sign.
                self._values.add(_value(found).scaleb(2))
        self._roundings: dict[int, set[Decimal]] = {}

    def is_quoted_by(self, number: str) -> bool:
        """Whether the number is one of them, or a rounding. Labels and small counts never are."""
        if (value := value_of(number)) is None:
            return False
        is_whole = plain(number).replace(",", "").isdecimal() and value == int(value)
        _, digits, exponent = (value.normalize() if is_whole else value).as_tuple()
        if len(digits) < _FEWEST_DIGITS:
            return not is_whole and value in self._values
        return value in self._rounded(int(exponent))

    def _rounded(self, exponent: int) -> set[Decimal]:
        if exponent not in self._roundings:
            self._roundings[exponent] = {
                value.scaleb(-exponent).to_integral_value(rounding).scaleb(exponent)
                for value in self._values
                for rounding in (ROUND_HALF_EVEN, ROUND_HALF_UP)
            }
        return self._roundings[exponent]
