"""A leaderboard for a reader: the terminal, HTML, figures and tables."""
