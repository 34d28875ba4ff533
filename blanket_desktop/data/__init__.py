"""What a table's columns are: one model, one guesser and one encoder for every job."""
