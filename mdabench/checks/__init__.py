"""The audit, and the contract checks that `mdabench.testing` makes public."""
