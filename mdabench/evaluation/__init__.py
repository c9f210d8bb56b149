"""Protocols, ranking, metrics, statistics, tuning and the fold runner."""
