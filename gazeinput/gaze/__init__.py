"""From eyes to a point on the screen: geometry, calibration, filter, profiles."""
