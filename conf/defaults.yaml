# What runs where the user names nothing.
options:
  dataset: [demo]
  similarity: [leak_free]
  protocol: [loocv]
  predictor: [popularity, dlrmc, lsgsp, mcmda, rlsmda]
  tune: [none]

# Where a command differs from that. The protocol of predict only shapes its nested tuning.
commands:
  audit: {protocol: [kfold]}
  predict: {protocol: [kfold], predictor: [stack]}
  export: {predictor: [popularity]}
  data: {predictor: [popularity]}

# The metric that ranks, unless the protocol declares one.
rank_by:
  usual: warm_auc
  cold_start: local_auc
