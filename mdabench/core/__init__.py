"""The interfaces between the harness and its plugins. Imports nothing else of mdabench."""
