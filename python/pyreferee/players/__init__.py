"""What every player in Python needs, and the player that is one function."""
