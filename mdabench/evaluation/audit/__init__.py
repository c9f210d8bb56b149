"""Experiments on one plugin: rearranged data, a new process, and the tests for leaks."""
