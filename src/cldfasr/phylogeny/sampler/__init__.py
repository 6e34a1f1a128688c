"""Markov chain Monte Carlo for dated trees, on the likelihood that reconstruction uses."""
