"""What a tree's clusters are: names, scores, profiles and search."""
