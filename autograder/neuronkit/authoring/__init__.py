"""Starting a new assignment."""
