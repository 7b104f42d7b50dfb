"""Moonlit: a night of wildlife photography, played with the eyes. It uses only the public API."""
