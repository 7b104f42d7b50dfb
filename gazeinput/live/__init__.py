"""The tracker as a process: a feed of results, served on the bus."""
