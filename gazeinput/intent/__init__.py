"""What the player means: gate, gestures, presence. Nothing here owns a clock, thread or socket."""
