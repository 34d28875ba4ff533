"""Tables in any format to a `Grid`."""
