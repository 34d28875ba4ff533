"""The risk model: its equation, its checks, and scoring new patients."""
