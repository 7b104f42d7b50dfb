"""From a frame to an observation: face, head pose, eye patches, eye network."""
