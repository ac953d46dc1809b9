"""Runs games that are written in Python, and the players of those games, for the referee."""
