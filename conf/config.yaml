# A group that nothing chooses gets its option from defaults.yaml.
defaults:
  - _self_
  - dataset: null
  - similarity: null
  - protocol: null
  - predictor: null
  - tune: null
  - experiment: null

seed: null
rank_by: null
reference: null

# An experiment lists several sets of overrides here. They end in one leaderboard.
sweeps: []
