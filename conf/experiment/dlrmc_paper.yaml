# @package _global_
# DLRMC's comparison (its Figure 1): LOOCV on hmdd2, with the paper's inputs and leak-free.
sweeps:
  - dataset=hmdd2 similarity=published,leak_free predictor=dlrmc,hdmp,rlsmda,wbsmda,mcmda
  # The optimum that the paper states, which is not the default.
  - dataset=hmdd2 similarity=published,leak_free predictor=dlrmc
    dlrmc.beta=2 dlrmc.lambda_mirna=100 dlrmc.lambda_disease=10000
  # A full LOOCV of this one would take more than 30 minutes.
  - dataset=hmdd2 similarity=published,leak_free predictor=egbmmda loocv.sample=300
