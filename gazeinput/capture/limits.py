"""The largest picture that is taken. It imports nothing, since OpenCV must be told before it loads."""

MAX_PIXELS = 1 << 26  # twice 8K, and above any phone's default
PIXEL_LIMIT = f"{MAX_PIXELS // 10**6} million pixels"
