"""From stored runs to a leaderboard, with intervals and paired tests."""
