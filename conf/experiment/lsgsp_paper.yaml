# @package _global_
# LSGSP's comparisons (its Figures 4 and 5 and Table 1): LOOCV on three datasets, with the paper's inputs and leak-free.
# LSGSP has the parameters that the paper chose for each dataset.
sweeps:
  - dataset=jiang2010 similarity=published,leak_free predictor=lsgsp,rlsmda,idnc,gstrw
    lsgsp.theta=0.2 lsgsp.mu=0.3 lsgsp.gamma=0.1 lsgsp.delta=0.1
  - dataset=hmdd1 similarity=published,leak_free predictor=lsgsp,rlsmda,idnc,gstrw
    lsgsp.theta=0.2 lsgsp.omega=0.9
  - dataset=hmdd2 similarity=published,leak_free predictor=lsgsp,dlrmc,mda_skf
  - dataset=hmdd2 similarity=skf predictor=lsgsp
  # A full LOOCV of this one would take more than 30 minutes.
  - dataset=hmdd2 similarity=published,leak_free predictor=lrsslmda loocv.sample=300
