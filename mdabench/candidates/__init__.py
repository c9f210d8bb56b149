"""Ranked lists of unknown pairs for a disease or a miRNA."""
