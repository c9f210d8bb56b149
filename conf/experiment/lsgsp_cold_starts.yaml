# @package _global_
# LSGSP on new miRNAs and isolated diseases (its Figure 6), on jiang2010.
sweeps:
  - dataset=jiang2010 similarity=published,leak_free predictor=lsgsp protocol=new_mirna,new_disease
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.gamma=0.1 lsgsp.delta=0.1
