def choose_action(game, state):
    return game.actions(state)[0]
