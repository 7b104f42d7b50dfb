"""Keys and mouse for programs that know nothing of gaze. Only `gazeinput control` uses it."""
