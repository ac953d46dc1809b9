"""The opponents that search any game: `mcts` and `alphabeta`."""
