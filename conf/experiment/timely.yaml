# @package _global_
# The published split of Timely-MDA, beside its paper's figures. Needs the torch extra.
sweeps:
  - dataset=timely protocol=given predictor=stack,nimcgcn,minimda
