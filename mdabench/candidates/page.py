"""candidates.html: the lists with their reasons and links, in one file that loads nothing."""

from functools import partial

from mdabench.analysis.marks import in_order
from mdabench.candidates.links import Links
from mdabench.candidates.lists import Prediction
from mdabench.candidates.reasons import MOST_PAPERS, MOST_RELATIVES
from mdabench.core.dataset import Dataset
from mdabench.data import reworded
from mdabench.report.pages import page_environment


def page(prediction: Prediction, dataset: Dataset) -> bytes:
    environment = page_environment("mdabench.candidates", "mdabench.report")
    environment.filters["reworded"] = partial(reworded, sides=dataset.sides)
    environment.filters["in_order"] = in_order
    html = environment.get_template("candidates.html").render(
        prediction=prediction, links=Links(dataset), most_papers=MOST_PAPERS, most_relatives=MOST_RELATIVES
    )
    return html.encode(errors="replace")
