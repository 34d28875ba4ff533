"""How people write numbers, units, dates, answers and the names of columns."""
