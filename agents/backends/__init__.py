"""Models behind one narrow interface."""
