"""Frames with times, from a camera, a clip, stills or a program."""
