"""The contract checks for predictors, similarities and datasets.

@pytest.mark.parametrize("check", checks(MyMethod), ids=str)
def test_contract(check):
    check()
"""

from mdabench.testing.contract import Check, checks
from mdabench.testing.sample import sample_dataset, training

__all__ = ["Check", "checks", "sample_dataset", "training"]
