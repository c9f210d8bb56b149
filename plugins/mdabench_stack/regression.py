"""scikit-learn's logistic regression, whose penalty is `C` before release 1.10 and `alpha` from then on."""

from typing import Any


def logistic_regression(penalty: float, **options: Any) -> Any:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(**options)
    return model.set_params(**{"alpha": penalty} if "alpha" in model.get_params() else {"C": 1 / penalty})
