"""Files of ready-made vectors."""
