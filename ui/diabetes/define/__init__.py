"""The pages that come before a run: the study and the data check."""
