"""Talking to customers: triage, answers, conversations, feedback and tickets."""
