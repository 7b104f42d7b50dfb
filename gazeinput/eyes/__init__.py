"""Each eye's state, learned. Only this folder says whether an eye is open, shut, hidden or trusted."""
