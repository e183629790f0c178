"""How large a model may be."""

from xl_logreg.errors import LogRegError

MOST_CLASSES = 50
MOST_TERMS = 2000
MOST_NUMBERS = 250_000_000


def check_size(terms: int, height: int, remedy: str = "") -> None:
    if terms > MOST_TERMS:
        count = f"{terms:,}" if terms < 10**9 else "billions of"
        raise LogRegError(
            f"The model would have {count} terms, and the limit is {MOST_TERMS:,}. "
            + (remedy or "Use fewer predictors or levels, or a lower degree.")
        )
    if terms * height > MOST_NUMBERS:
        raise LogRegError(
            f"{height:,} rows by {terms:,} terms is over the limit of 250 million numbers. "
            + (remedy or "Use fewer rows or terms.")
        )
