"""Stored runs, and everything made from them: tables, figures, the report, MLflow."""
