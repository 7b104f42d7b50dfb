"""From looks to a point: the screen, the mapping and the filter."""
