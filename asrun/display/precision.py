"""The precision at which unformatted numbers count as results."""

SIGNIFICANT_DIGITS = 6
_DECIMALS = 12


def rounded(number: float) -> str:
    """Coarse enough that two processors' last bits, and noise around zero, do not differ."""
    return f"{round(number, _DECIMALS) + 0.0:.{SIGNIFICANT_DIGITS}g}"
