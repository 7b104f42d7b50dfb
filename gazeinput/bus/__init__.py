"""The wire: ZeroMQ and OSC, out and in."""
