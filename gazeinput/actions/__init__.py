"""From samples to what a game acts on: the action map, dwell and aim. No engine is in here."""
