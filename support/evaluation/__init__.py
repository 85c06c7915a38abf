"""Scores a labelled set through the real search and answer path."""
