"""Terms and labels as the model block spells them, such as `Age^2 * Region = West`.

Text goes in double quotes wherever it could be read as anything else.
"""

import re

from xl_logreg.table.design import Factor, Term
from xl_logreg.table.labels import Label, label_text

INTERCEPT = "(Intercept)"

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
_QUOTED = r'"(?:[^"]|"")*"'
WORD = rf'{_QUOTED}|[^"*^=]+?'
_NEEDS_QUOTES = re.compile(r'["*^=]|(^| )vs( |$)|^\(')
_NOT_TEXT = re.compile(rf"{_NUMBER}|TRUE|FALSE", re.ASCII)
_FACTOR = re.compile(
    rf"(?:\((?P<centred>{WORD}) (?P<sign>[-+]) (?P<centre>{_NUMBER})\)|(?P<name>{WORD}))"
    rf"(?:\^(?P<power>[1-9]\d{{0,2}})| = (?P<level>{WORD}))?(?: \* (?=.)|\Z)",
    re.ASCII | re.DOTALL,
)


def _quote(text: str, always: bool = False) -> str:
    return '"' + text.replace('"', '""') + '"' if always or _NEEDS_QUOTES.search(text) else text


def _unquote(word: str) -> str:
    return word[1:-1].replace('""', '"') if word.startswith('"') else word


def write_label(label: Label) -> str:
    if isinstance(label, str):
        return _quote(label, always=bool(_NOT_TEXT.fullmatch(label)))
    return label_text(label)


def read_label(word: str) -> Label:
    if not _NOT_TEXT.fullmatch(word):
        return _unquote(word)
    return word == "TRUE" if word.isalpha() else float(word)


def write_term(term: Term) -> str:
    return " * ".join(map(_write_factor, term))


def _write_factor(factor: Factor) -> str:
    name, power, centre, level = factor
    if level is not None:
        return f"{_quote(name)} = {write_label(level)}"
    text = _quote(name)
    if centre:
        text = (
            f"({_quote(name, ')' in name)} {'-' if centre > 0 else '+'} {label_text(abs(centre))})"
        )
    return text if power == 1 else f"{text}^{power}"


def read_term(text: str) -> Term | None:
    factors, position = [], 0
    while position < len(text):
        match = _FACTOR.match(text, position)
        if not match:
            return None
        centre = -float(match["sign"] + match["centre"]) if match["centre"] else 0.0
        level = read_label(match["level"]) if match["level"] else None
        name = _unquote(match["centred"] or match["name"])
        factors.append(Factor(name, int(match["power"] or 1), centre, level))
        position = match.end()
    return tuple(factors) or None
