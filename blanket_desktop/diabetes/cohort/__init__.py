"""From a table to the patients that an analysis learns from."""
