"""What the buttons and menus do, in any host. A host only gathers cells and shows the result."""

import re
import tempfile
from pathlib import Path

import numpy as np

from xl_logreg.analysis.given import as_model
from xl_logreg.analysis.predictions import score, score_dataset
from xl_logreg.books.help import help_book
from xl_logreg.books.job import job_from_selection
from xl_logreg.books.report import report_book
from xl_logreg.books.saving import free_path, save
from xl_logreg.charts.decision import boundary_of
from xl_logreg.charts.style import png
from xl_logreg.errors import LogRegError
from xl_logreg.sheet import selection


@np.errstate(all="ignore")
def chart_picture(found: selection.Gathered) -> bytes:
    """The sheet's own model if it has one. Where formulas cannot compute, a fit to the data."""
    job = job_from_selection(found)
    try:
        model = as_model(found.model)
    except LogRegError:
        fitted = job.fit()
        scored = score_dataset(fitted.model, fitted.dataset)
    else:
        scored = score(model, job.x, job.y, job.options)
    return png(boundary_of(scored, job.options))


def write_report(found: selection.Gathered, document: str) -> Path:
    """Beside the document, or in the home folder if that is unsaved or on a server."""
    beside = Path(document).is_absolute() and Path(document).is_file()
    folder = Path(document).parent if beside else Path.home()
    name = re.sub(r"[^\w .()-]", "_", Path(document).stem) or "logreg"
    content = report_book(job_from_selection(found))
    save(path := free_path(folder / f"{name}-report.xlsx"), content)
    return path


def write_help() -> Path:
    save(path := Path(tempfile.mkdtemp(), "xl_logreg help.xlsx"), help_book())
    return path
