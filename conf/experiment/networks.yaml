# @package _global_
# The graph networks at their defaults, beside popularity: leak-free, on one 80:20 split. Needs the torch extra.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=holdout holdout.repeats=1
    predictor=nimcgcn,minimda,lightgcn,mmgcn,hgclamir,mamfgat,agaemd
