"""The contract checks for plugins of every kind.

@pytest.mark.parametrize("check", checks(MyMethod), ids=str)
def test_contract(check):
    check()
"""

from mdabench.checks.contract import Check, checks
from mdabench.checks.sample import sample_dataset, training

__all__ = ["Check", "checks", "sample_dataset", "training"]
