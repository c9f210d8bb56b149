defaults:
  - _self_
  - dataset: demo
  - similarity: leak_free
  - protocol: loocv
  - predictor: null
  - tune: none
  - experiment: null

seed: 0

# What each command runs when no predictor is named.
default_predictors:
  compare: [popularity, dlrmc, lsgsp, mcmda, rlsmda]
  audit: ${.compare}
  predict: [stack]

# An experiment lists several sets of overrides here. They end in one leaderboard.
sweeps: [[]]
