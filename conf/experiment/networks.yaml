# @package _global_
# The graph networks at their defaults, beside popularity: leak-free, 5-fold. Needs the torch extra.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=kfold
    predictor=nimcgcn,minimda,lightgcn,mmgcn,hgclamir,mamfgat,agaemd
