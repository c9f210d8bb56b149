# @package _global_
# LSGSP's parameter curves (its Figure 2), on jiang2010: each sweep keeps the paper's earlier choices.
sweeps:
  - dataset=jiang2010 similarity=published predictor=lsgsp lsgsp.theta=range(0.1,0.91,0.1)
    lsgsp.mu=0.5 lsgsp.alpha=0.5 lsgsp.beta=0.5 lsgsp.gamma=0.5 lsgsp.delta=0.5 lsgsp.omega=0.5
  - dataset=jiang2010 similarity=published predictor=lsgsp lsgsp.mu=range(0.1,0.91,0.1)
    lsgsp.theta=0.2 lsgsp.alpha=0.5 lsgsp.beta=0.5 lsgsp.gamma=0.5 lsgsp.delta=0.5 lsgsp.omega=0.5
  - dataset=jiang2010 similarity=published predictor=lsgsp lsgsp.alpha=range(0.1,0.91,0.1) lsgsp.beta=${lsgsp.alpha}
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.gamma=0.5 lsgsp.delta=0.5 lsgsp.omega=0.5
  - dataset=jiang2010 similarity=published predictor=lsgsp lsgsp.gamma=range(0.1,0.91,0.1) lsgsp.delta=${lsgsp.gamma}
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.omega=0.5
  - dataset=jiang2010 similarity=published predictor=lsgsp lsgsp.omega=range(0.1,0.91,0.1)
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.gamma=0.1 lsgsp.delta=0.1
