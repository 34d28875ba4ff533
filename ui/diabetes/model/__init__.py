"""The pages of a risk model: how good it is, in its own patients or others, and its risks."""
