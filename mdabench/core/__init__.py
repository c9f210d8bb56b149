"""Datasets, training data, the five kinds of plugin, and the registry."""
