"""The published pipeline, and the methods that its paper compares."""
