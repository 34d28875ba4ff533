"""The pages of the paper's pipeline."""
