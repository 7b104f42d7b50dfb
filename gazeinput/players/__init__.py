"""Profiles, their store, and telling players apart."""
