# @package _global_
# LSGSP's five ablations (its Figure 3), on jiang2010.
sweeps:
  # Neither network rebuilt, the miRNA network only, the disease network only, and both.
  - dataset=jiang2010 similarity=published,leak_free predictor=lsgsp
    lsgsp.theta=1,0.2 lsgsp.mu=1,0.3 lsgsp.gamma=0.1 lsgsp.delta=0.1
  # No weighted network.
  - dataset=jiang2010 similarity=published,leak_free predictor=lsgsp
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.gamma=0 lsgsp.delta=0
