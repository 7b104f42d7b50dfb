"""Labelled faces and eyes, rendered from the ICT-FaceKit head model."""
