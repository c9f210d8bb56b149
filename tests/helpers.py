from mdabench import Training
from mdabench.core.registry import load_registry
from mdabench.core.training import Context, Preset


def training(dataset, mirna="functional", disease="semantic", *, leaky=False, seed=0):
    """All of a dataset's pairs as a predictor would see them."""
    context = Context.of(dataset, load_registry().default_similarities(), Preset(mirna, disease, leaky))
    return Training(dataset.associations, context, seed)
