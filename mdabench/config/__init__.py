"""From Hydra overrides to a list of runs."""
