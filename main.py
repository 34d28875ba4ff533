"""Starts the command line if given a subcommand, and the window otherwise."""
