"""What the commands and the Python API do, from overrides to files."""
