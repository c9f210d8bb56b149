# @package _global_
# DLRMC's AUC against the share of pairs it trains on (its Figure 3): 17 fractions, 5 repeats.
sweeps:
  - dataset=hmdd2 predictor=dlrmc protocol=holdout holdout.train_fraction=range(0.1,0.91,0.05) holdout.repeats=5
