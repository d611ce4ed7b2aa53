"""What a level is: the schema, generators, art, suites and loaders."""
