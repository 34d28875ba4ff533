"""Small parts that both tabs are built from."""
