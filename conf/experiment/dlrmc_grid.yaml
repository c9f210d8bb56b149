# @package _global_
# DLRMC's sensitivity to its two lambdas: the paper's 9 x 9 grid under 5-fold cross-validation.
sweeps:
  - dataset=hmdd2 protocol=kfold predictor=dlrmc
    dlrmc.lambda_mirna=0.0001,0.001,0.01,0.1,1,10,100,1000,10000
    dlrmc.lambda_disease=0.0001,0.001,0.01,0.1,1,10,100,1000,10000
