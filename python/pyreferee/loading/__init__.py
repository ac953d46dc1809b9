"""Turns a rules file, or the name of an OpenSpiel game, into `Rules`."""
